import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '../lib/files.mjs';
import { root } from '../lib/paths.mjs';
import { npm } from '../lib/run.mjs';

/** Whatever runs before this must import no npm package. */
export function ensureNodeModules() {
  if (matchesLockFile()) return;
  console.log('Installing npm packages');
  // A global install from git hands its own options down, and runs this as its `prepare` script.
  npm(['ci', '--include=dev', '--no-audit', '--no-fund', '--global=false', '--ignore-scripts']);
}

function matchesLockFile() {
  const record = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson(join(root, 'package-lock.json')).packages).every(([path, wanted]) =>
    installed[path] ? installed[path].version === wanted.version : path === '' || wanted.optional,
  );
}
