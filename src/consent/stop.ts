import { Notifier } from '../engine/notifier';
import type { Store } from './store';

/** Once set, holds until the user resumes. */
export class StopLatch {
  readonly changed = new Notifier();
  /** A Stop that could not be saved must hold all the same. */
  private unsaved = false;

  constructor(private readonly store: Store) {}

  get stopped(): boolean {
    return this.unsaved || (this.store.get('stop') as { stopped?: boolean } | undefined)?.stopped === true;
  }

  async stop(): Promise<void> {
    this.unsaved = true;
    this.changed.fire();
    await this.store.update('stop', { version: 1, stopped: true });
    this.unsaved = false;
  }

  async resume(): Promise<void> {
    await this.store.update('stop', { version: 1, stopped: false });
    this.unsaved = false;
    this.changed.fire();
  }
}
