import type { Rect, WindowInfo } from '../../engine/model';
import type { Notifier } from '../../engine/notifier';
import type { Surface } from '../../engine/ports';
import type { Backend } from '../protocol';
import type { App } from './app';

export interface Placement {
  window: WindowInfo;
  /** Its app's open menus and lists, from bottom to top, where the window system tells. */
  menus?: Rect[];
  /** The app does not know where its window is, as on Wayland, so it measures from that window's corner. */
  isLocal?: boolean;
}

/** The window system under the accessibility bus. */
export interface WindowSystem extends Surface, Pick<Backend, 'halt' | 'release'> {
  readonly name: string;
  readonly changed: Notifier;
  /** Rises with each `changed`. */
  readonly revision: number;
  /** Undefined once the window has closed. */
  place(window: string): Promise<Placement | undefined>;
  /** The accessible object that a window is, if that is how it was found. */
  frameOf?(window: string): { app: App; path: string } | undefined;
  /** Resolves with true once the window's app has handled the pointer and key input so far. */
  drain(window: string, timeoutMs: number): Promise<boolean>;
}
