import { spawnSync } from 'node:child_process';
import { main, ScriptError } from './lib/errors.mjs';
import { runNpmScript } from './lib/npm-script.mjs';
import { root } from './lib/paths.mjs';
import { ensureDebianPackages } from './setup/apt.mjs';
import { forTests } from './setup/debian-packages.mjs';
import { ensureNodeModules } from './setup/node-modules.mjs';

// Usage: bench.mjs NAME [its arguments], for bench/NAME.ts.
await main(() => {
  const [name, ...args] = process.argv.slice(2);
  ensureNodeModules();
  ensureDebianPackages(forTests);
  if (!runNpmScript('build')) throw new ScriptError('The build failed.');
  const { status } = spawnSync(process.execPath, ['--require', 'tsx/cjs', `bench/${name}.ts`, ...args], {
    cwd: root,
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
});
