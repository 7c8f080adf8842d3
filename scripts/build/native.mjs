import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ScriptError } from '../lib/errors.mjs';
import { ensureFolder, publishFile, readJson, sha256 } from '../lib/files.mjs';
import { cache, root } from '../lib/paths.mjs';
import { unpackPackage } from '../lib/unpack.mjs';

export const pins = readJson(join(root, 'native', 'pins.json'));
export const targets = Object.keys(pins.cua.targets);

/** Puts the target's pinned binaries in `<extensionRoot>/native/<target>/`. */
export function stageNative(target, extensionRoot) {
  if (!targets.includes(target)) {
    throw new ScriptError(`There is no driver for ${target}. The targets are ${targets.join(', ')}.`);
  }
  const { version } = readJson(join(root, 'node_modules', 'koffi', 'package.json'));
  if (version !== pins.koffi.version) {
    throw new ScriptError(
      `koffi is ${version}, but ${pins.koffi.version} is pinned. Update native/pins.json.`,
    );
  }
  for (const library of Object.values(pins)) {
    const pin = library.targets[target];
    const staged = join(extensionRoot, 'native', target, basename(pin.file));
    if (existsSync(staged) && sha256(staged) === pin.sha256) continue;
    publishFile(staged, readFileSync(download(pin, library.version)), 0o755);
  }
}

function download(pin, version) {
  const spec = `${pin.package}@${version}`;
  const folder = ensureFolder(join(cache, 'packages', spec), (draft) => unpackPackage(spec, draft));
  const file = join(folder, pin.file);
  if (sha256(file) !== pin.sha256) {
    throw new ScriptError(
      `${pin.file} in ${spec} does not match its hash in native/pins.json. Delete ${folder} to fetch it again.`,
    );
  }
  return file;
}
