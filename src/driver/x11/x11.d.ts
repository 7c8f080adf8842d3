declare module 'x11' {
  import type { EventEmitter } from 'node:events';

  export interface Setup {
    client: EventEmitter;
    screen: { root: number }[];
    min_keycode: number;
    max_keycode: number;
  }

  export function createClient(
    options: object,
    ready: (error: Error | undefined, setup: Setup) => void,
  ): EventEmitter;
}
