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
