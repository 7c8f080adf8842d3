import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ScriptError } from '../lib/errors.mjs';
import { publishFile, readJson } from '../lib/files.mjs';
import { root } from '../lib/paths.mjs';
import { run } from '../lib/run.mjs';
import { bundle } from './bundle.mjs';
import { thirdPartyLicenses } from './licenses.mjs';
import { stageNative } from './native.mjs';

const maxBytes = 40e6;
const notCopied = new Set(['.git', 'node_modules', 'dist', 'native', 'release', 'artifacts', 'src', 'test']);

/** Builds the target's VSIX in a folder of its own, so that dist/ stays as it is, and returns its path. */
export async function packageExtension(target) {
  const stage = fs.mkdtempSync(join(tmpdir(), 'computer-use-package-'));
  try {
    stageNative(target, stage);
    for (const entry of fs.readdirSync(root).filter((name) => !notCopied.has(name))) {
      fs.cpSync(join(root, entry), join(stage, entry), { recursive: true });
    }
    const inputs = await bundle(stage, { minify: true });
    fs.writeFileSync(join(stage, 'THIRD-PARTY-LICENSES.txt'), thirdPartyLicenses(inputs, target, stage));

    const { name, version } = readJson(join(stage, 'package.json'));
    const file = `${name}-${target}-${version}.vsix`;
    zipExtension(stage, join(stage, file), ['--target', target]);
    const vsix = fs.readFileSync(join(stage, file));
    if (vsix.length >= maxBytes) {
      throw new ScriptError(`${file} is over ${maxBytes / 1e6} MB. See what .vscodeignore lets in.`);
    }
    publishFile(join(root, 'release', file), vsix);
    return join(root, 'release', file);
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

/** Packs a folder that is ready as it stands. */
export function zipExtension(folder, vsix, extraFlags = []) {
  const vsce = join(root, 'node_modules', '@vscode', 'vsce', 'vsce');
  const flags = [
    '--no-dependencies',
    '--allow-missing-repository',
    '--no-rewrite-relative-links',
    '--skip-license',
  ];
  run(process.execPath, [vsce, 'package', '--out', vsix, ...flags, ...extraFlags], { cwd: folder });
  return vsix;
}
