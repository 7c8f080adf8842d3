import { NotYet, Refusal } from '../../engine/errors';
import type { Operation } from '../../engine/model';
import { centreOf } from '../../engine/pictures';
import type { Seen } from '../../engine/ports';
import { aimAt, look, receiver, reveal } from './aim';
import type { PageDocument } from './document';
import { answerFileChooser, catchFileChoosers, type FileChooser } from './files';
import { dispatch } from './input';
import { Stalled, type Tab } from './tab';

const EDIT_MS = 5_000;
const VERDICT_MS = 300;
/** The browser learns where frames are, and which has the focus, a few paints after the page does. */
const TRIES = 5;

/** Operates one control of a page, with trusted events wherever a page could tell the difference. */
export class Operator {
  private readonly document: PageDocument;

  constructor(
    private readonly tab: Tab,
    private readonly control: Seen,
    private readonly signal: AbortSignal,
  ) {
    this.document = tab.operated = tab.documentOf(control.id);
  }

  async perform(operation: Operation): Promise<void> {
    const { tab, document, control } = this;
    switch (operation.kind) {
      case 'reveal':
        return void (await look(tab, () => reveal(document, control)));
      case 'focus':
        return look(tab, () => document.call('focus', control));
      case 'activate':
        return this.click();
      case 'select':
        return (await this.edit(() => document.call('choose', control))) ? undefined : this.click();
      case 'selectText':
        return void (await this.edit(() => document.call('selectText', control, operation).then(() => true)));
      case 'setNumber':
        return this.setText(String(operation.value));
      case 'setText':
        return this.setText(operation.text);
      case 'upload':
        return this.upload(operation.files);
      case 'insertText':
        throw new Refusal('a page takes text as keys');
    }
  }

  /** Has the reader change the page. True if that was all that it took. */
  private async edit(work: () => Promise<boolean>): Promise<boolean> {
    const { tab } = this;
    if (tab.obstacle) throw new NotYet(tab.obstacle);
    this.signal.throwIfAborted();
    tab.onInput();
    return tab.ask(EDIT_MS, work).catch((error: unknown) => {
      if (!(error instanceof Stalled)) throw error;
      if (tab.dialog) return true;
      throw new Error(error.message);
    });
  }

  private async setText(text: string): Promise<void> {
    const { keyboard } = this.tab.page;
    if (await this.edit(() => this.document.call('setText', this.control, text))) return;
    await this.awaitKeys();
    await this.guarded(() => (text ? keyboard.insertText(text) : keyboard.press('Delete')));
  }

  private async upload(files: string[]): Promise<void> {
    const { tab, document, control } = this;
    const input = await look(tab, () => document.call('fileInput', control, files.length));
    if (!input) return answerFileChooser(document, files, (take) => this.click(take));
    await document.using(input, (objectId) =>
      dispatch(tab, () => document.session.send('DOM.setFileInputFiles', { files, objectId }), EDIT_MS),
    );
  }

  private async click(takeChooser?: (chooser: FileChooser) => void): Promise<void> {
    const { tab, document, control } = this;
    const { mouse } = tab.page;
    catchFileChoosers(tab, document, takeChooser);
    for (let tries = 0; tries < TRIES; tries++) {
      const { spots, byKeys, obstacle } = await look(tab, async () => {
        const aim = await aimAt(document, control);
        return aim.spots.length > 0 ? aim : reveal(document, control);
      });
      if (!spots[0] && byKeys) return this.pressByKeys();
      if (!spots[0]) throw new NotYet(obstacle);
      const { x, y } = centreOf(spots[0]);
      await look(tab, () => mouse.move(x, y));
      if (await look(tab, () => document.call('guardPress', control)))
        return this.guarded(() => Promise.all([mouse.down(), mouse.up()]));
      await look(tab, () => document.call('painted'));
    }
    throw new NotYet('it does not stay under the pointer');
  }

  private async pressByKeys(): Promise<void> {
    const { tab, document, control } = this;
    await look(tab, () => document.call('focus', control));
    await this.awaitKeys();
    await dispatch(tab, () => tab.page.keyboard.press(control.role === 'link' ? 'Enter' : 'Space'));
  }

  private awaitKeys(): Promise<void> {
    return look(this.tab, async () => {
      for (let tries = 0; tries < TRIES; tries++) {
        if ((await receiver(this.tab)) === this.document) return;
        await this.document.call('painted');
      }
      throw new NotYet('it does not keep the focus');
    });
  }

  /** Sends input that the reader swallows if it lands on anything else. */
  private async guarded(event: () => Promise<unknown>): Promise<void> {
    const { tab, document } = this;
    if (this.signal.aborted) void document.call('endGuard').catch(() => {});
    this.signal.throwIfAborted();
    const isAcknowledged = await dispatch(tab, event);
    const isAstray = tab.gesture!.then(() => document.call('endGuard')).catch(() => false);
    if (isAcknowledged && (await tab.ask(VERDICT_MS, () => isAstray).catch(() => false)))
      throw new NotYet('it moved just before the input');
    // A slow page gives its verdict after the step has moved on.
    tab.gesture = isAstray.then(
      (late) => late && tab.notices.tell('the input was dropped, as its target had moved', document.app),
    );
  }
}
