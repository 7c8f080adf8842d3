import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '..', '..');

/** Downloads live outside the checkout, so that clones share them. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'computer-use');

export const hostTarget = `${process.platform}-${process.arch}`;
