import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ScriptError } from '../lib/errors.mjs';
import { cache, root } from '../lib/paths.mjs';
import { findProgram, runLauncher } from '../lib/run.mjs';

const macLauncher = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

/** The launcher of the user's own VS Code, if there is one. */
export function findInstalledEditor() {
  if (process.platform !== 'win32') {
    return findProgram('code', 'code-insiders') ?? [macLauncher].find(existsSync);
  }
  const launcher = findProgram('code.cmd', 'code-insiders.cmd');
  if (launcher) return launcher;
  throw new ScriptError('code-server does not run on Windows. Install VS Code, with `code` on PATH.');
}

/** Uses the user's own profile, where Copilot is signed in, and installs nothing in it. */
export function openInstalledEditor(launcher) {
  const workspace = join(cache, 'playground');
  mkdirSync(workspace, { recursive: true });
  runLauncher(launcher, ['--new-window', `--extensionDevelopmentPath=${root}`, workspace]);
  console.log('VS Code is opening. Run "Computer Use: Enable", then "Computer Use: Run Demo".');
}
