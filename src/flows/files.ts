import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, normalize, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Flow, isFlowPath, MAX_FLOW_BYTES } from './flow';
import { parseFlow } from './parse';

export async function readFlow(file: string): Promise<Flow> {
  // One byte past the limit is enough to refuse it.
  return parseFlow(file, await buffer(createReadStream(file, { end: MAX_FLOW_BYTES })));
}

/** The files given and the flows in the folders given, each once, in that order. */
export async function findFlows(paths: string[]): Promise<string[]> {
  const found = new Map<string, string>();
  for (const path of paths) {
    const entry = await stat(path).catch(() => undefined);
    if (!entry) throw new Error(`${path}: there is no such file or folder`);
    const files = entry.isDirectory() ? (await flowsIn(path)).sort() : [normalize(path)];
    if (files.length === 0) throw new Error(`${path}: there is no *.flow.yaml in this folder`);
    for (const file of files) found.set(resolve(file), file);
  }
  return [...found.values()];
}

async function flowsIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const lists = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return isFlowPath(path) ? [path] : [];
    return ['node_modules', '.git'].includes(entry.name) ? [] : flowsIn(path);
  });
  return (await Promise.all(lists)).flat();
}

/** One share of the flows. Shares go by path, so each machine of a matrix may list them in its own order. */
export function shardOf(flows: Flow[], shard: string): Flow[] {
  const [index = 0, count = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new Error('--shard takes I/N with I from 1 to N, such as 2/4');
  const own = new Set(
    flows
      .map(({ file }) => file)
      .sort()
      .filter((_, at) => at % count === index - 1),
  );
  return flows.filter(({ file }) => own.has(file));
}
