import { readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageExtension, zipExtension } from '../../../scripts/build/vsix.mjs';
import { openInBrowser } from '../../../scripts/editor/browser.mjs';
import { startCodeServer } from '../../../scripts/editor/code-server.mjs';
import { obtainDesktopEditor, startDesktopEditor } from '../../../scripts/editor/desktop.mjs';
import { Profile } from '../../../scripts/editor/profile.mjs';
import { Workbench } from '../../../scripts/editor/workbench.mjs';
import { hostTarget, root } from '../../../scripts/lib/paths.mjs';
import { Chat } from './chat';

export { waitFor } from '../../../scripts/lib/wait.mjs';

export interface EditorOptions {
  settings?: object;
  machineSettings?: object;
  /** By path in the workspace; anything but a string is written as JSON. */
  workspaceFiles?: Record<string, unknown>;
  env?: Record<string, string>;
  /** Installed in place of this checkout's extension. */
  vsix?: string;
  /** Folders of further extensions, in the checkout. */
  extensions?: string[];
}

let packaged: Promise<string> | undefined;

/** Starts a real editor outside the checkout, with the packaged extension and the scripted model. */
export async function startEditor(options: EditorOptions = {}) {
  const vsix = options.vsix ?? (await (packaged ??= packageExtension(hostTarget)));
  const profile = new Profile(tmpdir());
  const undo: (() => unknown)[] = [() => profile.remove()];
  const stop = async () => {
    while (undo.length > 0) await undo.pop()();
  };
  try {
    const mailbox = join(profile.root, 'mailbox');
    const model = zipExtension(join(root, 'test/editor/scripted-model'), join(profile.root, 'model.vsix'));
    profile.write({ 'user-data/User/chatLanguageModels.json': [{ name: 'Scripted', vendor: 'scripted' }] });
    for (const [path, contents] of Object.entries(options.workspaceFiles ?? {})) {
      profile.write({ [`workspace/${path}`]: contents });
    }
    const env = { ...options.env, SCRIPTED_MODEL_MAILBOX: mailbox };
    const others = (options.extensions ?? []).map((folder, at) =>
      zipExtension(join(root, folder), join(profile.root, `other-${at}.vsix`)),
    );
    const window = await openWindow(profile, { ...options, env, vsixes: [vsix, model, ...others] }, undo);
    undo.push(window.close);
    const workbench = new Workbench(window.page);
    await workbench.ready();
    return {
      workbench,
      chat: new Chat(workbench, mailbox),
      profile,
      stop,
      processes: () => processesWith(mailbox),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** The command lines of the processes whose environment holds a mark. Only Linux tells. */
function processesWith(mark: string): string[] {
  const pids = process.platform === 'linux' ? readdirSync('/proc').filter(Number) : [];
  return pids.flatMap((pid) => {
    try {
      if (!readFileSync(`/proc/${pid}/environ`, 'utf8').includes(mark)) return [];
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

async function openWindow(profile, options, undo) {
  const desktop = await obtainDesktopEditor();
  if (desktop) return startDesktopEditor(desktop, profile, options);
  const server = await startCodeServer(profile, options);
  undo.push(server.stop);
  return openInBrowser(server.url);
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;

/**
 * Gives the enclosing `describe` one editor for all its tests, and a screenshot of each failure in
 * artifacts/. The returned object is filled in before the first test.
 */
export function useEditor(options?: EditorOptions): Editor {
  const editor = {} as Editor;
  before('start the editor', async function () {
    this.timeout(300_000);
    Object.assign(editor, await startEditor(options));
  });
  afterEach('picture a failure', async function () {
    const { state, title } = this.currentTest;
    if (state === 'failed')
      await editor.workbench.screenshot(`failed-${title.replace(/\W+/g, '-').slice(0, 100)}`);
  });
  after('stop the editor', () => editor.stop?.());
  return editor;
}
