import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { startCodeServer } from '../editor/code-server.mjs';
import { Profile } from '../editor/profile.mjs';
import { hasDisplay } from '../lib/display.mjs';
import { cache } from '../lib/paths.mjs';
import { playDemo } from './demo.mjs';

/** Serves code-server with the extension. With no display it plays the demo, and stays only for a terminal. */
export async function serveEditor(vsix) {
  const staysOpen = hasDisplay || Boolean(process.stdin.isTTY);
  const password = randomBytes(12).toString('base64url');
  const interrupted = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  const profile = new Profile(join(cache, 'profiles'));
  let server;
  try {
    server = await startCodeServer(profile, {
      vsixes: [vsix],
      password,
      online: staysOpen,
      machineSettings: { 'computerUse.desktop': 'private' },
    });
    console.log(`Editor:   ${server.url}\nPassword: ${password}\n`);
    if (!hasDisplay) await Promise.race([playDemo(server.url, password, profile), interrupted]);
    if (!staysOpen) return;
    console.log('Open the editor at the address above. Ctrl+C stops it and discards its workspace.');
    await Promise.race([interrupted, server.exited]);
  } finally {
    await server?.stop();
    profile.remove();
  }
}
