import { setTimeout as delay } from 'node:timers/promises';
import { openFixture } from '../test/support/contract';
import { until } from '../test/support/desktop';
import { cpuMs } from '../test/support/probes';
import { spread, timed } from './measure';

const IDLE_MS = 10_000;

/** From Stop to the last key or button that the app logs; how late a frozen app makes an answer; and idle CPU. */
export async function benchStop({ desktop, runs }) {
  const inputs = {
    typing: { do: 'type', name: 'Name', text: `${'abcdefgh'.repeat(450)}\n` },
    dragging: { do: 'drag', name: 'Sketch', to: { name: 'Count' } },
  };
  const lines = [];
  for (const [what, step] of Object.entries(inputs)) {
    const app = await openFixture(desktop);
    let lastInput = 0;
    app.child.stdout.on(
      'data',
      (text) => /"(key|press|release)"/.test(text) && (lastInput = performance.now()),
    );
    const lags = [];
    for (let run = 0; run < runs; run++) {
      await app.act({ do: 'fill', name: 'Name', text: '' });
      lastInput = 0;
      const call = app.act(step);
      await until(() => lastInput);
      const stoppedAt = performance.now();
      await desktop.latch.stop();
      await call;
      await app.tell('sync');
      lags.push(Math.max(0, lastInput - stoppedAt));
      await desktop.latch.resume();
    }
    lines.push(
      `Stop while ${what}: the app's last input comes ${spread(lags)} ms later, and ${Math.max(...lags).toFixed(0)} ms at worst.`,
    );
    await desktop.closeApps();
  }

  const app = await openFixture(desktop);
  await app.observe();
  const { pid } = desktop.runtime.driver.supervisor.state;
  const before = cpuMs(pid);
  await delay(IDLE_MS);
  lines.push(
    `Idle beside an app that it has read, the driver child uses ${(((cpuMs(pid) - before) / IDLE_MS) * 100).toFixed(2)}% of a core.`,
  );
  const step = { do: 'click', timeout_ms: 2_000, expect: { text: 'Never' } };
  const blocked = await timed(() => app.act({ ...step, name: 'Block' }));
  app.child.kill('SIGSTOP');
  const frozen = await timed(() => app.act({ ...step, name: 'Count' }));
  lines.push(
    `With a timeout of 2,000 ms, a handler that blocks is answered \`${blocked.value.status}\` in ${blocked.ms.toFixed(0)} ms, and a frozen app \`${frozen.value.status}\` in ${frozen.ms.toFixed(0)} ms.`,
  );
  await desktop.closeApps();
  return lines.map((line) => `- ${line}`).join('\n');
}
