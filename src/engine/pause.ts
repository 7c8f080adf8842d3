import type { Debuggee, Pause, Quote } from './ports';
import type { Secrets } from './secrets';

const CAUSES: Record<string, string> = { exception: ' on an exception', breakpoint: ' on a breakpoint' };
const MAX_STDERR = 600;

/** Why the program does not answer, and what to do about it. */
export function describePause({ reason, file, line, message }: Pause, quote: Quote): string {
  const cause = CAUSES[reason.split(' ').at(-1)!] ?? '';
  const place = file === undefined ? '' : ` at ${quote(`${file}:${line}`, 300)}`;
  const why = message ? `: ${quote(message, 400)}` : '';
  return `the program is paused${cause}${place}${why}. Launch its configuration to start again, or ask the user to continue it`;
}

/** A signal that fires with the pause's description. Dispose of it to stop listening. */
export function watchForPause(debuggee: Debuggee | undefined, secrets: Secrets) {
  const controller = new AbortController();
  const look = () => {
    const pause = debuggee?.pause();
    if (pause) controller.abort(new Error(describePause(pause, (text, max) => secrets.quote(text, max))));
  };
  const stopListening = debuggee?.onPause(look);
  look();
  return { signal: controller.signal, dispose: () => stopListening?.() };
}

/** The end of what the program has written, where a traceback says most. */
export function stderrNotice(debuggee: Debuggee | undefined, secrets: Secrets): string[] {
  const output = secrets.mask(debuggee?.takeOutput() ?? '').trim();
  const tail = output.length > MAX_STDERR ? `…${output.slice(-MAX_STDERR)}` : output;
  return output ? [`stderr: ${secrets.quote(tail, Infinity)}`] : [];
}
