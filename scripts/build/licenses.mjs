import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '../lib/files.mjs';
import { root } from '../lib/paths.mjs';
import { pins } from './native.mjs';

/** The licence of each npm package that has a file among `bundledFiles`, and of the native libraries. */
export function thirdPartyLicenses(bundledFiles) {
  const folders = bundledFiles.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const packages = [...new Set([...folders, 'node_modules/koffi'])].sort().map(packageLicense);
  const cua = readFileSync(join(root, 'native', 'licenses', 'cua-driver.txt'), 'utf8');
  // Playwright keeps the licences of what it has itself bundled beside each bundle.
  const nested = bundledFiles
    .map((path) => join(root, `${path}.LICENSE`))
    .filter(existsSync)
    .map((path) => readFileSync(path, 'utf8'));
  return [`Cua Driver ${pins.cua.version} (MIT)\n\n${cua}`, ...packages, ...nested].join(
    `\n${'-'.repeat(80)}\n\n`,
  );
}

function packageLicense(path) {
  const folder = join(root, path);
  const { name, version, license, author } = readJson(join(folder, 'package.json'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice|thirdpartynotices)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const credit = `By ${author?.name ?? author ?? 'its contributors'}. The package ships no licence text.`;
  return `${name} ${version}${license ? ` (${license})` : ''}\n\n${texts.join('\n\n') || credit}\n`;
}
