/** An event with its listeners. */
export class Notifier<Event = void> {
  private readonly listeners = new Set<(event: Event) => void>();

  /** Returns the function that stops listening. */
  on(listener: (event: Event) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  fire(event: Event): void {
    for (const listener of [...this.listeners]) listener(event);
  }
}

/** Resolves with true on the first event that passes `test`, or with false once `ms` have passed. */
export function nextEvent<Event>(
  notifiers: Notifier<Event>[],
  ms: number,
  test: (event: Event) => boolean = () => true,
): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (fired: boolean) => {
      clearTimeout(timer);
      for (const stop of stops) stop();
      resolve(fired);
    };
    const timer = setTimeout(finish, ms, false);
    const stops = notifiers.map((notifier) => notifier.on((event) => test(event) && finish(true)));
  });
}
