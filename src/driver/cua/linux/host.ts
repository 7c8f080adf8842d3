import { setTimeout as delay } from 'node:timers/promises';
import { Bus } from '../../atspi/bus';
import { Display } from '../../x11/display';
import { ping } from '../../x11/ping';
import { Windows } from '../../x11/windows';
import type { Host, Listed } from '../platform';

const KEY_UP = 3;
const BUTTON_UP = 5;
const MOTION = 6;
const THAW_MS = 3_000;

/** On Linux this backend runs on X11 alone. */
export async function openHost(): Promise<Host> {
  // The library never connects again to a bus that has restarted, so the supervisor is left to start anew.
  const leave = () => process.exit(1);
  const [display] = await Promise.all([Display.open(leave), Bus.open(false, leave)]);
  const list = new Windows(display);
  const find = async ({ window_id }: Listed) =>
    (await list.layout()).windows.find(({ xid }) => xid === window_id);
  return {
    async describe() {
      const { windows } = await list.layout();
      return new Map(
        windows.map(({ xid, app, lineage, modal, minimized, owner }) => [
          xid,
          { app, lineage, modal, minimized, owner: windows.find(({ id }) => id === owner)?.xid },
        ]),
      );
    },
    focused: async () => (await list.layout()).windows.find(({ focused }) => focused)?.xid,
    async windowAt({ x, y }) {
      const { windows, popups } = await list.layout();
      const { child } = await display.ask('TranslateCoordinates', display.root, display.root, x, y);
      const hit = windows.find(({ frame }) => frame === child) ?? popups.find(({ xid }) => xid === child);
      return { window: hit?.xid, pid: hit?.pid };
    },
    answers: async (window, timeoutMs) => ping(display, await find(window), timeoutMs),
    // The window manager takes each click first, and the pointer stands still until it has passed it on.
    async clicked({ x, y }) {
      const move = (to: number) => display.tell('xtest.FakeInput', MOTION, 0, 0, display.root, to, y);
      const aside = x > 0 ? x - 1 : 1;
      move(aside);
      const deadline = performance.now() + THAW_MS;
      while ((await display.ask('QueryPointer', display.root)).rootX === x && performance.now() < deadline)
        await delay(5);
      move(x);
      await display.sync();
    },
    close({ window_id }) {
      display.message('app', window_id, 'WM_PROTOCOLS', [display.atoms.WM_DELETE_WINDOW, 0]);
      return display.sync();
    },
    respell: (chord) => (/^[!-~]$/.test(chord.key) ? chord : undefined),
    releaseAll() {
      // The server ignores the release of what is not down.
      const release = (type: number, code: number) =>
        display.tell('xtest.FakeInput', type, code, 0, display.root, 0, 0);
      for (const button of [1, 2, 3]) release(BUTTON_UP, button);
      for (let keycode = 8; keycode <= 255; keycode++) release(KEY_UP, keycode);
      return display.sync();
    },
  };
}
