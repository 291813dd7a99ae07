// Scratch projects. Loading this gives the process a home folder of its own, and removes it all on exit.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const PACKAGE_ROOT = path.join(__dirname, '..', '..');
const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'codegraph-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** Writes `{ 'relative/path': text or bytes }` under a root, and returns the root. */
function write(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  return root;
}

/** A new folder that holds the given files. */
const folder = (files = {}) => write(fs.mkdtempSync(path.join(scratch, 'p')), files);
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
const readJson = (...parts) => JSON.parse(read(...parts));
const exists = (...parts) => fs.existsSync(path.join(...parts));

/** Every variable through which a user's configuration could be found, pointed inside `home`. */
function homeVariables(home) {
  return {
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: path.join(home, '.config'),
    XDG_DATA_HOME: path.join(home, '.local', 'share'),
    APPDATA: path.join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: path.join(home, 'AppData', 'Local'),
  };
}

const REDIRECTING = /^(CODEGRAPH_|CLAUDE_|GIT_|OPENCODE|(CODEX|COPILOT|HERMES|GEMINI_CLI|KIRO)_HOME$|FORCE_COLOR$|CI$)/;
for (const name of Object.keys(process.env)) if (REDIRECTING.test(name)) delete process.env[name];
Object.assign(process.env, homeVariables(folder()), { NO_COLOR: '1' });

module.exports = { PACKAGE_ROOT, exists, folder, homeVariables, read, readJson, scratch, write };
