import { chromium } from 'playwright-core';
import { ScriptError } from '../lib/errors.mjs';
import { findProgram } from '../lib/run.mjs';

const offlineFlags = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** Opens code-server in headless Chromium, which can reach nothing else. */
export async function openInBrowser(url, password) {
  const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) throw new ScriptError('Driving code-server needs Chromium. Put `chromium` on PATH.');
  const browser = await chromium.launch({ executablePath, args: [...offlineFlags, '--disable-gpu'] });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  if (password) {
    await page.locator('input[type=password]').fill(password);
    await page.keyboard.press('Enter');
  }
  return { page, close: () => browser.close() };
}
