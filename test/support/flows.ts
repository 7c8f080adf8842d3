import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './desktop';

export const exampleFile = (name) => readFileSync(join(root, 'examples', name), 'utf8');

/** The line, from 1, that holds `part`. */
export function lineOf(text, part) {
  assert.ok(text.includes(part), `no ${part} in:\n${text}`);
  return text.slice(0, text.indexOf(part)).split('\n').length;
}

/** Runs the built `computer-use run`. The promise also holds the process, as `child`. */
export function runFlows(args, { cwd, env }) {
  const child = spawn(process.execPath, [join(root, 'dist', 'cli.js'), 'run', ...args], { cwd, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, output })));
  return Object.assign(ended, { child, output: () => output });
}
