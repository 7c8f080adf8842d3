import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ScriptError } from './errors.mjs';
import { root } from './paths.mjs';

/** Runs a program to its end and returns what it printed, which is shown only if it fails. */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: Infinity, ...options });
  if (result.status === 0) return result.stdout?.trim();
  const cause = result.error?.message ?? `${result.stdout ?? ''}${result.stderr ?? ''}`;
  throw new ScriptError(`This command failed: ${[program, ...args].join(' ')}\n${cause}`.trim());
}

/** Goes through npm's own script, because on Windows `npm` is a batch file that needs a shell. */
export function npm(args, { node = process.execPath, ...options } = {}) {
  const script = process.env.npm_execpath;
  if (!script) throw new ScriptError('This script needs npm. Start it with `npm run` or `npm exec`.');
  return run(node, [script, ...args], options);
}

export const succeeds = (program, args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a launcher such as `code`, which on Windows is a batch file and starts only through a shell. */
export function runLauncher(program, args, options) {
  if (process.platform !== 'win32') return run(program, args, options);
  const [quotedProgram, ...quotedArgs] = [program, ...args].map((word) => `"${word}"`);
  return run(quotedProgram, quotedArgs, { ...options, shell: true });
}
