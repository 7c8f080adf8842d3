const EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
  'beforeinput',
];

/** A page can move things between our last look and the input. This swallows input that then goes astray. */
export class Guard {
  private listening?: AbortController;
  private isAstray?: boolean;

  start(surfaces: Element[]): void {
    this.end();
    this.listening = new AbortController();
    // The user's own input must not be swallowed if the driver dies now.
    const signal = AbortSignal.any([this.listening.signal, AbortSignal.timeout(2_000)]);
    const check = (event: Event) => {
      if (!event.isTrusted) return;
      this.isAstray ??= !surfaces.some((surface) => event.composedPath().includes(surface));
      if (!this.isAstray) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of EVENTS) addEventListener(type, check, { capture: true, signal });
  }

  /** Whether anything was swallowed. */
  end(): boolean {
    const { isAstray = false } = this;
    this.listening?.abort();
    this.isAstray = undefined;
    return isAstray;
  }
}
