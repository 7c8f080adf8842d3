export interface Traceback {
  /** Innermost first, as a debugger lists them. */
  frames: { path: string; line: number }[];
  message: string;
}

const HEAD = 'Traceback (most recent call last):';
const FRAME = /^ +File "(.+)", line (\d+)/gm;

/**
 * The last whole Python traceback in a program's stderr, and the text that may still become one.
 * GTK and Tk print what a handler raises and go on, so the debugger never hears of it.
 */
export function lastTraceback(output: string): { traceback?: Traceback; rest: string } {
  const [before = '', ...parts] = output.split(HEAD);
  let traceback: Traceback | undefined;
  let rest = before.slice(-HEAD.length);
  for (const part of parts) {
    const end = /\n(\S.*)\r?\n/.exec(part);
    rest = end ? part.slice(end.index + end[0].length).slice(-HEAD.length) : HEAD + part;
    if (!end) continue;
    const frames = [...part.slice(0, end.index).matchAll(FRAME)];
    traceback = {
      frames: frames.map(([, path, line]) => ({ path: path!, line: Number(line) })).reverse(),
      message: end[1]!,
    };
  }
  return { traceback, rest };
}
