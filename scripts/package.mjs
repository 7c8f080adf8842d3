import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { parseArgs } from 'node:util';
import { targets } from './build/native.mjs';
import { packageExtension } from './build/vsix.mjs';
import { main } from './lib/errors.mjs';
import { hostTarget, root } from './lib/paths.mjs';

await main(async () => {
  const { values } = parseArgs({
    options: { target: { type: 'string', default: hostTarget }, all: { type: 'boolean' } },
  });
  for (const target of values.all ? targets : [values.target]) {
    const vsix = await packageExtension(target);
    console.log(`${relative(root, vsix)} (${(statSync(vsix).size / 1e6).toFixed(1)} MB)`);
  }
});
