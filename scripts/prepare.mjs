import { join } from 'node:path';
import { main } from './lib/errors.mjs';
import { publishFile } from './lib/files.mjs';
import { hostTarget, root } from './lib/paths.mjs';
import { ensureNodeModules } from './setup/node-modules.mjs';

// npm runs this before it packs the command line, also when it installs that from git.
await main(async () => {
  ensureNodeModules();
  const [{ bundle }, { thirdPartyLicenses }, { stageNative }] = await Promise.all([
    import('./build/bundle.mjs'),
    import('./build/licenses.mjs'),
    import('./build/native.mjs'),
  ]);
  stageNative(hostTarget, root);
  const licenses = thirdPartyLicenses(await bundle(root), hostTarget, root);
  publishFile(join(root, 'dist', 'THIRD-PARTY-LICENSES.txt'), licenses);
});
