import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname } from 'node:path';

export const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));

export const sha256 = (path) => createHash('sha256').update(fs.readFileSync(path)).digest('hex');

/** Writes by rename, so that a concurrent build or a running process never sees half a file. */
export function publishFile(path, contents, mode = 0o644) {
  const draft = `${path}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(draft, contents, { mode });
  fs.renameSync(draft, path);
}

/** Has `fill` make the folder once. It appears whole or not at all, even if two runs race. */
export function ensureFolder(path, fill) {
  if (fs.existsSync(path)) return path;
  fs.mkdirSync(dirname(path), { recursive: true });
  const draft = fs.mkdtempSync(`${path}.tmp-`);
  try {
    fill(draft);
    fs.renameSync(draft, path);
  } catch (error) {
    if (!fs.existsSync(path)) throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return path;
}
