import { bundle } from './build/bundle.mjs';
import { stageNative } from './build/native.mjs';
import { main } from './lib/errors.mjs';
import { hostTarget, root } from './lib/paths.mjs';

await main(async () => {
  stageNative(hostTarget, root);
  await bundle(root);
});
