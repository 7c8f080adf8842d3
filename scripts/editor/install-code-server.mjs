import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ensureFolder } from '../lib/files.mjs';
import { cache } from '../lib/paths.mjs';
import { npm } from '../lib/run.mjs';
import { unpackPackage } from '../lib/unpack.mjs';
import { ensureNode24 } from './node24.mjs';

const version = '4.139.1';

/** Installs code-server in the cache, once, and returns the command that runs it. */
export function ensureCodeServer() {
  const node = ensureNode24();
  const folder = ensureFolder(join(cache, `code-server-${version}`), (draft) => install(node, draft));
  return [node, join(folder, 'out', 'node', 'entry.js')];
}

function install(node, folder) {
  console.log(`Installing code-server ${version} in ${cache}`);
  unpackPackage(`code-server@${version}`, folder);
  const prefix = dirname(dirname(realpathSync(node)));
  const env = {
    ...process.env,
    PATH: dirname(node) + delimiter + process.env.PATH,
    npm_config_nodedir: prefix,
    CPATH: join(prefix, 'include'),
    JOBS: 'max',
  };
  const npmIn = (part, args) => npm(args, { node, env, cwd: join(folder, part) });
  // Its install scripts download binaries; only the two addons that it cannot start without are built.
  for (const part of ['.', 'lib/vscode', 'lib/vscode/extensions']) {
    npmIn(part, ['install', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
  }
  npmIn('lib/vscode', ['rebuild', '@vscode/spdlog', '@vscode/native-watchdog']);
}
