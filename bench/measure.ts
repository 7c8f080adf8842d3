import { setTimeout as delay } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer';
import { cpuMs } from '../test/support/probes';

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const tokensOf = (texts) => sum(texts.map((text) => countTokens(text)));
export const spread = (times) =>
  times.length > 0 ? [0.5, 0.95].map((share) => percentile(times, share).toFixed(0)).join(' / ') : '–';
export const times = (ratio) => (Number.isFinite(ratio) ? `${ratio.toFixed(1)}×` : '–');

export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

export const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** An app's start-up is no part of what is compared, so the clock waits until it has gone idle. */
export async function idle(app) {
  const pid = Number(app.window.slice('pid:'.length));
  for (let quiet = 0, last = cpuMs(pid); quiet < 2;) {
    await delay(100);
    quiet = cpuMs(pid) - last < 3 ? quiet + 1 : 0;
    last = cpuMs(pid);
  }
  return app;
}
