import { hasDisplay } from './lib/display.mjs';
import { main, ScriptError } from './lib/errors.mjs';
import { runNpmScript } from './lib/npm-script.mjs';
import { hostTarget } from './lib/paths.mjs';
import { ensureDebianPackages } from './setup/apt.mjs';
import { forCodeServer, forStart } from './setup/debian-packages.mjs';
import { ensureNodeModules } from './setup/node-modules.mjs';
import { findInstalledEditor, openInstalledEditor } from './start/installed-editor.mjs';

await main(async () => {
  const installedEditor = hasDisplay && findInstalledEditor();
  ensureNodeModules();
  ensureDebianPackages(installedEditor ? forStart : [...forStart, ...forCodeServer]);
  if (!runNpmScript('build')) throw new ScriptError('The build failed, so the editor was not opened.');
  if (installedEditor) return openInstalledEditor(installedEditor);

  // These need npm packages, so they load only now.
  const { packageExtension } = await import('./build/vsix.mjs');
  const { serveEditor } = await import('./start/served-editor.mjs');
  await serveEditor(await packageExtension(hostTarget));
});
