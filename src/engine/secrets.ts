export const MASK = '•••';

/** Text that must never be shown again, for as long as this process lives. */
export class Secrets {
  /** Longest first. */
  private known: string[] = [];
  private readonly numbers = new Map<string, number>();

  get count(): number {
    return this.known.length;
  }

  add(secret: string): void {
    // Enter and Tab are keys, so a field holds only what lies between them.
    if (/[\r\n\t]/.test(secret)) for (const piece of secret.split(/[\r\n\t]+/)) this.add(piece);
    if (!secret.trim() || this.known.includes(secret)) return;
    this.numbers.set(secret, this.numbers.size + 1);
    this.known = [...this.known, secret].sort((a, b) => b.length - a.length);
  }

  appearIn(text: string): boolean {
    return this.known.some((secret) => text.includes(secret));
  }

  mask(text: string): string {
    return this.known.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }

  /** Text in pieces, with each secret replaced by a number of its own. */
  split(text: string): (string | number)[] {
    const secret = this.known.find((known) => text.includes(known));
    if (secret === undefined) return [text];
    return text
      .split(secret)
      .flatMap((part) => [this.numbers.get(secret)!, ...this.split(part)])
      .slice(1);
  }

  /** A copy of plain data with every string in it masked. */
  maskAll<T>(data: T): T {
    return JSON.parse(JSON.stringify(data), (key, value: unknown) =>
      typeof value === 'string' && key !== 'do' ? this.mask(value) : value,
    ) as T;
  }

  /** Masks before it cuts or escapes, either of which would let part of a secret through. */
  quote(text: string, maxLength = 120): string {
    const masked = this.mask(text);
    return quote(
      masked.length > maxLength ? `${masked.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '')}…` : masked,
    );
  }
}

/** One line that cannot pass for structure: control, separator and direction characters are escaped. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|[\u{e0000}-\u{e007f}]/gu,
    (character) =>
      character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}
