import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { hasDisplay } from '../lib/display.mjs';
import { publishFile } from '../lib/files.mjs';
import { cache } from '../lib/paths.mjs';
import { runLauncher } from '../lib/run.mjs';

// The release that code-server is built on, so that one set of selectors serves both.
const version = '1.139.0';
const cachePath = join(cache, 'vscode');
const failureNote = join(cachePath, `${version}-unavailable.txt`);

/** Desktop VS Code's executable, if it can be had and shown. A failed download is not tried again. */
export async function obtainDesktopEditor() {
  if (!hasDisplay || process.env.COMPUTER_USE_TEST_EDITOR === 'code-server') return undefined;
  if (!existsSync(failureNote)) {
    try {
      return await downloadAndUnzipVSCode({ version, cachePath, timeout: 5000 });
    } catch (error) {
      publishFile(failureNote, `${error}\n`);
    }
  }
  console.log(`VS Code could not be downloaded, so code-server is used. To try again, delete ${failureNote}`);
  return undefined;
}

export async function startDesktopEditor(executablePath, profile, options) {
  const env = { ...profile.environment, ...options.env };
  profile.writeSettings(options, { remote: false });
  const installs = options.vsixes.flatMap((vsix) => ['--install-extension', vsix]);
  runLauncher(resolveCliPathFromVSCodeExecutablePath(executablePath), [...profile.arguments, ...installs], {
    env,
  });
  const app = await _electron.launch({
    executablePath,
    env,
    args: [
      ...profile.arguments,
      // The download's sandbox helper is not setuid root, as Chromium requires.
      '--no-sandbox',
      '--disable-gpu-sandbox',
      '--disable-updates',
      '--disable-workspace-trust',
      '--skip-welcome',
      '--skip-release-notes',
      '--use-inmemory-secretstorage',
      profile.workspace,
    ],
  });
  return { page: await app.firstWindow(), close: () => app.close() };
}
