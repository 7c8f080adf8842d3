import { Refusal } from '../../engine/errors';
import type { Chord, Modifier } from '../../engine/model';
import type { Display } from './display';
import type { Hands } from './hands';

const KEYSYMS: Record<string, number> = {
  enter: 0xff0d,
  '\n': 0xff0d,
  tab: 0xff09,
  '\t': 0xff09,
  escape: 0xff1b,
  space: 0x20,
  backspace: 0xff08,
  delete: 0xffff,
  insert: 0xff63,
  home: 0xff50,
  end: 0xff57,
  pageup: 0xff55,
  pagedown: 0xff56,
  left: 0xff51,
  up: 0xff52,
  right: 0xff53,
  down: 0xff54,
  menu: 0xff67,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`f${index + 1}`, 0xffbe + index])),
};
const MODIFIER_KEYSYMS: Record<Modifier, number> = {
  shift: 0xffe1,
  ctrl: 0xffe3,
  mod: 0xffe3,
  alt: 0xffe9,
  meta: 0xffeb,
};
const CORE_KEYBOARD = 0x100;
const CAPS_LOCK = 2;
/** Keys that are sent between two checks, and so the most that an app has queued when input is stopped. */
const BURST = 8;

function keysymOf(key: string): number {
  const point = key.codePointAt(0)!;
  if (!KEYSYMS[key] && /\p{Cc}/u.test(key))
    throw new Refusal('the text holds a control character, which no key types; use press');
  return KEYSYMS[key] ?? (point < 0x100 ? point : 0x01000000 + point);
}

/** Waits for the app to catch up, and throws if typing must not go on. */
export type Checkpoint = () => Promise<void>;

/** Types on any layout: a character that has no plain or shifted key borrows an unused one. */
export class Keyboard {
  private map: number[][] = [];

  constructor(
    private readonly display: Display,
    private readonly hands: Hands,
  ) {}

  async modifierKeys(modifiers: Modifier[]): Promise<number[]> {
    if (modifiers.length > 0) await this.readMap();
    return modifiers.map((modifier) => this.modifierKey(modifier));
  }

  chord({ modifiers, key }: Chord, checkpoint: Checkpoint): Promise<void> {
    return this.strike([keysymOf(key)], modifiers, checkpoint);
  }

  type(text: string, checkpoint: Checkpoint): Promise<void> {
    return this.strike([...text].map(keysymOf), [], checkpoint);
  }

  private async strike(keysyms: number[], modifiers: Modifier[], checkpoint: Checkpoint): Promise<void> {
    const { display, hands } = this;
    const [locks] = await Promise.all([
      display.has('xkb') ? display.ask('xkb.GetState', CORE_KEYBOARD) : undefined,
      this.readMap(),
    ]);
    const held = modifiers.map((modifier) => this.modifierKey(modifier));
    const shift = this.modifierKey('shift');
    const lock = (mods: number, group: number) => {
      if (locks && (locks.lockedMods & CAPS_LOCK || locks.lockedGroup))
        display.tell('xkb.LatchLockState', CORE_KEYBOARD, CAPS_LOCK, mods, true, group, 0, 0, false, 0);
    };
    lock(0, 0);
    try {
      for (let next = 0; next < keysyms.length;) {
        if (next > 0) await checkpoint();
        const burst = this.takeBurst(keysyms, next);
        next += burst.length;
        const keys = new Set([...held, shift, ...burst.map(({ keycode }) => keycode)]);
        await hands.using(
          [...keys].map((keycode) => `key:${keycode}`),
          () => {
            for (const { keycode, shifted } of burst) {
              const down = [...new Set([...held, ...(shifted ? [shift] : []), keycode])];
              for (const key of down) hands.key(key, true);
              for (const key of down.reverse()) hands.key(key, false);
            }
            return Promise.resolve();
          },
        );
      }
      // An app looks a key up when it handles it, so a borrowed key must keep its meaning until then.
      if (hands.borrowed.size > 0) await checkpoint().catch(() => {});
    } finally {
      await hands.returnBorrowed();
      lock((locks?.lockedMods ?? 0) & CAPS_LOCK, locks?.lockedGroup ?? 0);
    }
  }

  /** The next few keys. Enter and Tab end a burst, since they can move the focus. */
  private takeBurst(keysyms: number[], from: number): { keycode: number; shifted: boolean }[] {
    const first = this.display.setup.min_keycode;
    const burst: { keycode: number; shifted: boolean }[] = [];
    for (const keysym of keysyms.slice(from, from + BURST)) {
      const level = [0, 1].find((column) => this.map.some((row) => row[column] === keysym));
      let keycode = first + this.map.findIndex((row) => row[level ?? 0] === keysym);
      if (level === undefined) {
        const unused = this.map.flatMap((row, index) =>
          index > 0 && row.every((symbol) => symbol === 0) ? first + index : [],
        );
        const spare = [...unused, ...this.hands.borrowed].find(
          (code) => !burst.some((key) => key.keycode === code),
        );
        if (spare === undefined && burst.length > 0) break;
        if (spare === undefined) throw new Error('the keyboard layout has no such key, and none to spare');
        keycode = spare;
        this.hands.borrowed.add(keycode);
        this.map[keycode - first] = [keysym, keysym];
        this.display.tell('ChangeKeyboardMapping', keycode, 2, [keysym, keysym]);
      }
      burst.push({ keycode, shifted: level === 1 });
      if (keysym === KEYSYMS.enter || keysym === KEYSYMS.tab) break;
    }
    return burst;
  }

  private modifierKey(modifier: Modifier): number {
    const index = this.map.findIndex((row) => row[0] === MODIFIER_KEYSYMS[modifier]);
    if (index < 0) throw new Refusal(`this keyboard layout has no ${modifier} key`);
    return this.display.setup.min_keycode + index;
  }

  private async readMap(): Promise<void> {
    const { min_keycode: first, max_keycode: last } = this.display.setup;
    // The layout in force is that of the keyboard last used, so make that ours, with a release that does nothing.
    this.hands.key(first, false);
    this.map = await this.display.ask('GetKeyboardMapping', first, last - first + 1);
  }
}
