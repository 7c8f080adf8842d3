import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ScriptError } from '../lib/errors.mjs';
import { cache } from '../lib/paths.mjs';
import { findProgram, run } from '../lib/run.mjs';

const prefix = join(cache, 'node-24');
const cachedNode = join(prefix, 'bin', 'node');
const isNode24 = (node) => node && existsSync(node) && run(node, ['--version']).startsWith('v24.');

/** The path of a Node 24, which code-server needs whatever Node the project runs on. */
export function ensureNode24() {
  const atHand = [cachedNode, process.execPath, findProgram('node24', 'node')].find(isNode24);
  if (atHand) return atHand;
  if (!findProgram('micromamba')) {
    throw new ScriptError(
      'code-server needs Node 24. Run this again under Node 24 (`nvm install 24`), or install micromamba, ' +
        'which is then used to fetch it.',
    );
  }
  console.log('Installing Node 24 for code-server');
  run('micromamba', ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24']);
  return cachedNode;
}
