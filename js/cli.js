#!/usr/bin/env node
// The `codegraph` command. The addon does the work, and owns the standard streams: to touch `process.stdin` or
// `process.stdout` here would make a pipe non-blocking under it.
'use strict';

try {
  const { addon, indexFolder, where } = require('./addon');
  addon.runCli(process.argv.slice(2), where, indexFolder, (status) => process.exit(status));
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
