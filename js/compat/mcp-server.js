// The MCP server, for a program that starts it as an object.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { resolveRoot } = require('../paths');

/** It runs as a child on this process's standard streams: a thread that is reading them could not be stopped. */
class MCPServer {
  #arguments;
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #child;

  /** @param {string} [projectPath] */
  constructor(projectPath) {
    const project = projectPath ? ['--path', resolveRoot(projectPath)] : [];
    this.#arguments = [require.resolve('../cli'), 'serve', '--mcp', ...project];
  }

  /** @returns {Promise<void>} */
  async start() {
    if (this.#child) return;
    // Inside Electron, the executable is Node only when it is told so.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const child = (this.#child = spawn(process.execPath, this.#arguments, { env, stdio: 'inherit' }));
    const kill = () => child.kill();
    process.once('exit', kill);
    child.once('close', () => {
      process.off('exit', kill);
      if (this.#child === child) this.#child = undefined;
    });
    await once(child, 'spawn');
  }

  stop() {
    this.#child?.kill();
    this.#child = undefined;
  }
}

module.exports = { MCPServer };
