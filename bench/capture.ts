import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Journal } from '../src/sessions/journal';
import { momentsOf } from '../src/sessions/moments';
import { pictureOf } from '../src/sessions/record';
import { JournalRecorder } from '../src/sessions/recorder';
import { assertStatus, fixture, openDesktop, PYTHON } from '../test/support/desktop';

const STEPS = 10;
const SIZES = [undefined, { x: 0, y: 30, width: 1280, height: 760 }];

const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;

/** What the journal, with its screenshots, adds to a step, as Markdown. */
export async function benchCapture({ runs }: { runs: number }): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'computer-use-bench-'));
  const journal = new Journal(folder);
  const recorder = new JournalRecorder(journal);
  let isRecording = false;
  const desktop = await openDesktop({
    recorder: { begin: (...call) => (isRecording ? recorder.begin(...call) : undefined) },
  });
  try {
    const { window } = await desktop.open(PYTHON, [fixture('gtk3.py')]);
    let serial = 0;
    const timeStep = async (recording: boolean) => {
      isRecording = recording;
      const steps = Array.from({ length: STEPS }, () => ({
        do: 'fill',
        name: 'Name',
        text: `Ada ${serial++}`,
      }));
      const start = performance.now();
      assertStatus(await desktop.act({ window, steps }), 'verified');
      await journal.flush();
      return (performance.now() - start) / STEPS;
    };

    const rows = [];
    for (const bounds of SIZES) {
      if (bounds) assertStatus(await desktop.act({ window, steps: [{ do: 'resize', bounds }] }), 'verified');
      await timeStep(true);
      const [off, on]: number[][] = [[], []];
      for (let run = 0; run < runs; run++) {
        off.push(await timeStep(false));
        on.push(await timeStep(true));
      }
      const shots = momentsOf((await journal.list())[0]!)
        .slice(-STEPS * runs)
        .flatMap(({ before, after }) => [before, after]);
      if (!shots.every(pictureOf)) throw new Error('A step has no screenshot, so its time would flatter.');
      const { width, height } = pictureOf(shots[0])!;
      const added = on.map((ms, run) => ms - off[run]!);
      const figures = [
        percentile(off, 0.5),
        percentile(on, 0.5),
        percentile(added, 0.5),
        percentile(added, 0.95),
      ];
      rows.push(`| ${width} × ${height} | ${figures.map((ms) => `${ms.toFixed(0)} ms`).join(' | ')} |`);
    }
    return [
      `A \`fill\` in a GTK 3 window, in batches of ${STEPS}, ${runs} runs with the journal and ${runs} without, in turn. The time includes writing the screenshots. The target is at most 50 ms added.`,
      '',
      '| Screenshot | Step, no journal | Step, journal | Added, p50 | Added, p95 |',
      '| --- | --: | --: | --: | --: |',
      ...rows,
    ].join('\n');
  } finally {
    await desktop.close();
    await journal.flush();
    rmSync(folder, { recursive: true });
  }
}
