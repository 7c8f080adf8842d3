import { NotYet, Refusal } from '../../engine/errors';
import type { Input, Modifier, Point } from '../../engine/model';
import { look, receiver } from './aim';
import type { PageDocument } from './document';
import { catchFileChoosers } from './files';
import { keyOf, MODIFIER_KEYS } from './keys';
import { Stalled, type Tab } from './tab';

/** The browser acknowledges an event once the page's handlers have run. Past this, settling does the waiting. */
const EVENT_MS = 500;
const KEY_MS = 5_000;
/** Typing gives up well before the supervisor would take the child for frozen. */
const TYPING_MS = { base: 8_000, perKey: 10 };
const DRAG_STEPS = 8;
/** A page of scrolling keeps a little of the last in view. */
const PAGE_SHARE = 0.875;

/**
 * Sends input, and says whether the page acknowledged it. What opens a dialog, closes the tab or keeps the page
 * busy has been sent all the same.
 */
export async function dispatch(tab: Tab, send: () => Promise<unknown>, ms = EVENT_MS): Promise<boolean> {
  if (tab.obstacle) throw new NotYet(tab.obstacle);
  tab.onInput();
  const sending = send();
  tab.gesture = sending.catch(() => {}).then(() => tab.expectReaction());
  try {
    await tab.ask(ms, () => sending);
    return true;
  } catch (error) {
    if (error instanceof Stalled || /has been closed/.test(String(error))) return false;
    throw error;
  }
}

async function holding({ page }: Tab, modifiers: Modifier[], work: () => Promise<void>): Promise<void> {
  const keys = [...new Set(modifiers.map((modifier) => MODIFIER_KEYS[modifier]))];
  try {
    for (const key of keys) await page.keyboard.down(key);
    await work();
  } finally {
    for (const key of keys) await page.keyboard.up(key);
  }
}

/** Pointer and keys, sent to the page itself. The user's own are not involved. */
export class Hands {
  constructor(
    private readonly tab: Tab,
    /** The ids of the apps that input may reach. */
    private readonly granted: string[],
    private readonly signal: AbortSignal,
  ) {}

  async send(input: Input): Promise<void> {
    const { tab } = this;
    const { mouse, keyboard } = tab.page;
    const key = input.kind === 'chord' ? keyOf(input.chord) : '';
    if (input.kind === 'drag') await this.reach(input.to);
    const document = await this.reach('at' in input ? input.at : undefined);
    this.signal.throwIfAborted();
    tab.operated = document;
    catchFileChoosers(tab, document);
    if (input.kind === 'text') return this.type(input.text, document);
    if (input.kind === 'chord')
      return void (await dispatch(tab, () => holding(tab, input.chord.modifiers, () => keyboard.press(key))));
    const { x, y } = input.at;
    await dispatch(tab, async () => {
      await mouse.move(x, y);
      if (input.kind === 'wheel') await this.wheel(input, document);
      if (input.kind === 'drag') await holding(tab, input.modifiers, () => this.drag(input));
      if (input.kind === 'click') {
        const how = { button: input.button, clickCount: input.count };
        await holding(tab, input.modifiers, () => mouse.click(x, y, how));
      }
    });
  }

  private async reach(at?: Point): Promise<PageDocument> {
    const document = await look(this.tab, () => receiver(this.tab, at));
    if (!document.app) throw new Refusal("the input would reach one of the browser's own pages");
    if (!this.granted.includes(document.app.id))
      throw new Refusal(
        'the input would reach a page or frame that is not granted; name a control to send it to',
      );
    return document;
  }

  private async drag({ at, to, button }: Extract<Input, { kind: 'drag' }>): Promise<void> {
    const { mouse } = this.tab.page;
    await mouse.down({ button });
    try {
      for (let step = 1; step <= DRAG_STEPS && !this.signal.aborted; step++) {
        const along = (axis: 'x' | 'y') => at[axis] + ((to[axis] - at[axis]) * step) / DRAG_STEPS;
        await mouse.move(along('x'), along('y'));
      }
      // A drop needs a dragover after the dragenter.
      if (!this.signal.aborted) await mouse.move(to.x, to.y);
    } finally {
      await mouse.up({ button });
    }
  }

  private async wheel({ direction, pages, over }: Extract<Input, { kind: 'wheel' }>, document: PageDocument) {
    const share = (direction === 'up' || direction === 'left' ? -pages : pages) * PAGE_SHARE;
    const isVertical = direction === 'up' || direction === 'down';
    await this.tab.page.mouse.wheel(
      isVertical ? 0 : share * over.width,
      isVertical ? share * over.height : 0,
    );
    await document.call('painted').catch(() => {});
  }

  private async type(text: string, first: PageDocument): Promise<void> {
    const { tab } = this;
    const { keyboard } = tab.page;
    const characters = [...text];
    const deadline = performance.now() + TYPING_MS.base + characters.length * TYPING_MS.perKey;
    let isKeepingUp = true;
    let document = first;
    const checkWay = async (last: string) => {
      const hasFrames = tab.page.frames().length > 1;
      if (hasFrames && last === '\t') await look(tab, () => document.call('focusLanded'));
      // Any key may move the focus to another frame, or leave the page.
      if (hasFrames || document.isGone || tab.obstacle) document = await this.reach();
      if (!isKeepingUp || performance.now() > deadline) throw new Error('the page is too slow; use fill');
      this.signal.throwIfAborted();
    };
    for (const [index, character] of characters.entries()) {
      if (index > 0) {
        await checkWay(characters[index - 1]!).catch(({ message }: Error) => {
          throw new Error(`only ${index} of ${characters.length} characters were typed: ${message}`);
        });
      }
      const press = () => (character === '\t' ? keyboard.press('Tab') : keyboard.type(character));
      isKeepingUp = await dispatch(tab, press, KEY_MS);
    }
  }
}
