import type { Step } from '../engine/language';
import type { WindowInfo } from '../engine/model';
import { conceal } from '../engine/replay';
import type { StepReport } from '../engine/report';
import { MASK, quote, Secrets } from '../engine/secrets';
import type { Entry, StepRecord, WindowRecord } from './record';

export const entersText = (step: Step): boolean => step.do === 'fill' || step.do === 'type';

export const windowRecord = ({ id, app, title }: WindowInfo, secrets: Secrets): WindowRecord => ({
  id,
  app: app.name,
  title: secrets.mask(title),
});

export function stepRecord(report: StepReport, window: WindowRecord | undefined): StepRecord {
  const record = { ...report, window, durationMs: Math.round(report.durationMs) };
  if (!entersText(report.step) || (report.status !== 'refused' && report.status !== 'unknown')) return record;
  // The step may have ended before it found out that its field is a password's.
  const doubtful = new Secrets();
  doubtful.add(report.step.text!);
  const hide = (step: Step): Step => ({
    ...step,
    text: MASK,
    expect: step.expect && doubtful.maskAll(step.expect),
  });
  return { ...record, step: hide(report.step), replay: hide(report.replay) };
}

/** The entries with every known secret masked, and without the pictures from where one first showed. */
export function scrub(entries: Entry[], secrets: Secrets): Entry[] {
  const masked = entries.map((entry) => maskEntry(entry, secrets));
  const first = entries.find((entry, index) => JSON.stringify(entry) !== JSON.stringify(masked[index]));
  if (!first || !('call' in first)) return entries;
  return masked.map((entry) =>
    entry.type === 'shot' && entry.call.index >= first.call.index
      ? { ...entry, shot: { gap: 'secret' } }
      : entry,
  );
}

function maskEntry(entry: Entry, secrets: Secrets): Entry {
  // Apps' strings are quoted in prose, where a secret with a quote or backslash in it is spelt differently.
  const prose = (text: string) =>
    text.replace(/"(?:[^"\\\n]|\\.)*"/g, (quoted) => {
      const plain = unquote(quoted);
      return secrets.appearIn(plain) ? quote(secrets.mask(plain)) : quoted;
    });
  const titled = (window?: WindowRecord) => window && { ...window, title: secrets.mask(window.title) };
  if (entry.type === 'result') {
    const { result } = entry;
    return { ...entry, result: { ...result, text: prose(result.text), window: titled(result.window) } };
  }
  if (entry.type !== 'step') return entry;
  const { step, replay, summary, detail, notices, window } = entry.step;
  return {
    ...entry,
    step: {
      ...entry.step,
      step: secrets.maskAll(step),
      replay: conceal(replay, secrets),
      summary: prose(summary),
      detail: detail && prose(detail),
      notices: notices.map(prose),
      window: titled(window),
    },
  };
}

function unquote(quoted: string): string {
  try {
    return JSON.parse(quoted) as string;
  } catch {
    return quoted;
  }
}
