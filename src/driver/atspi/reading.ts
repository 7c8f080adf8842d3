import { mentions, sameName } from '../../engine/names';
import type { Query } from '../../engine/ports';
import type { App, Ref } from './app';
import { appAt, type Node, summaryOf } from './node';

/** Calls in flight at once. More only costs memory. */
const CHUNK = 400;
const MAX_MATCHES = 120;
const MAX_DEPTH = 80;

/** What one read of a window is after, and what it may still spend. */
export class Reading {
  readonly deadline: number;
  readonly terms: string[];
  /** How many more objects may be read in full. */
  allowance: number;
  isLate = false;

  constructor(
    readonly query: Query,
    /** Reads an object and all that it shows. Undefined if it is hidden or has gone. */
    readonly visit: (ref: Ref, parent: Node, expand: boolean) => Promise<Node | undefined>,
  ) {
    this.deadline = performance.now() + query.timeoutMs;
    this.terms = (query.find ?? []).filter((term) => term.trim());
    this.allowance = query.expand ? 6_000 : 900;
  }

  get hasTime(): boolean {
    this.isLate ||= performance.now() > this.deadline;
    return !this.isLate;
  }

  /** Takes up to `wanted` from the allowance. Small groups go first, so that a long list starves no toolbar. */
  take(wanted: number, isSmall: boolean): number {
    const granted = this.hasTime ? Math.max(0, Math.min(wanted, this.allowance + (isSmall ? 600 : 0))) : 0;
    this.allowance -= granted;
    return granted;
  }

  matches(text: string, terms = this.terms): boolean {
    if (!this.query.whole) return !!text && terms.some((term) => mentions(text, term));
    // GTK 4 can say a name twice.
    return !!text && terms.some((term) => sameName(text, term) || sameName(text, term + term));
  }

  /** The indices of the objects that hold a term, by a much lighter read. `complete` unless a limit was reached. */
  async search(
    app: App,
    refs: Ref[],
    terms = this.terms,
    /** A cell that has a name has nothing else to say. */
    areCells = false,
  ): Promise<{ found: number[]; complete: boolean }> {
    const found: number[] = [];
    for (let from = 0; from < refs.length; from += CHUNK) {
      if (!this.hasTime || found.length >= MAX_MATCHES)
        return { found: found.slice(0, MAX_MATCHES), complete: false };
      const holds = await Promise.all(
        refs
          .slice(from, from + CHUNK)
          .map((ref) => (areCells ? this.cellHolds(app, ref) : this.holds(app, ref, terms, 0))),
      );
      holds.forEach((isMatch, offset) => isMatch && found.push(from + offset));
    }
    return { found: found.slice(0, MAX_MATCHES), complete: found.length <= MAX_MATCHES && !this.isLate };
  }

  private async cellHolds(app: App, ref: Ref): Promise<boolean> {
    const name = await app.get<string>(ref[1], 'Accessible.Name').catch(() => '');
    return name ? this.matches(name) : this.holds(app, ref, this.terms, 0);
  }

  private async holds(near: App, ref: Ref, terms: string[], depth: number): Promise<boolean> {
    const [app, path] = [appAt(near, ref), ref[1]];
    try {
      const { Name: name, ChildCount } = await summaryOf(app, path);
      if (this.matches(name, terms)) return true;
      if (depth > MAX_DEPTH || !this.hasTime) return false;
      if (ChildCount === 0)
        return !name && this.matches(await app.call(path, 'Text.GetText', 'ii', 0, -1), terms);
      const children = await app.call<Ref[]>(path, 'Accessible.GetChildren');
      return (await Promise.all(children.map((child) => this.holds(app, child, terms, depth + 1)))).includes(
        true,
      );
    } catch {
      return false;
    }
  }
}
