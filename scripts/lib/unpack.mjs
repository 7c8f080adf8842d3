import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { npm, run } from './run.mjs';

/** Unpacks an npm package into `folder`, for any platform and without running its scripts. */
export function unpackPackage(spec, folder) {
  // Inside `npm pack --json` or `--dry-run`, this would inherit those.
  const flags = ['--loglevel=error', '--json=false', '--dry-run=false'];
  const tarball = npm(['pack', spec, ...flags, '--pack-destination', folder])
    .split('\n')
    .at(-1);
  run('tar', ['-xzf', tarball, '--strip-components=1', '--no-same-owner'], { cwd: folder });
  rmSync(join(folder, tarball));
}
