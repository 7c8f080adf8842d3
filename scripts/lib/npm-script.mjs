import { spawnSync } from 'node:child_process';
import { root } from './paths.mjs';

/** Runs one of package.json's scripts in plain view, and says whether it succeeded. */
export function runNpmScript(name) {
  const args = [process.env.npm_execpath, 'run', '--silent', name];
  return spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status === 0;
}
