import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { CLI, connectMcp } from './cli';
import { openFixture } from './contract';
import { openDesktop, until } from './desktop';
import { heldMask, processesOf, residentMb } from './probes';

const FAULTS = ['kill the driver', 'freeze the driver', 'freeze the app', 'cancel'];

/** Each gives a step, and the one event that the app must log for it. `seen` is the app's record so far. */
const MOVES = [
  (seen) => [
    { do: 'click', name: 'Count', expect: { text: `Count ${seen.counts + 1}` } },
    ['click', 'Count'],
  ],
  () => [{ do: 'click', name: 'Archive' }, ['click', 'Archive']],
  (_, n) => [
    { do: 'click', name: 'Remove', nth: 1 + (n % 2) },
    ['click', n % 2 ? 'Remove Bob' : 'Remove Ann'],
  ],
  (_, n) => [
    { do: 'click', name: `Far ${1 + (n % 12)}`, modifiers: ['shift'] },
    ['click', `Far ${1 + (n % 12)}`],
  ],
  (seen) => [{ do: 'check', name: 'Agree', checked: !seen.agreed }, ['check', 'Agree', !seen.agreed]],
  (seen, n) => [
    { do: 'fill', name: 'Name', text: `${seen.steps} ${n}` },
    ['text', 'Name', `${seen.steps} ${n}`],
  ],
  () => [{ do: 'press', name: 'Code', keys: 'enter' }, ['enter', 'Code']],
  () => [{ do: 'menu', path: ['File', 'New'] }, ['menu', 'New']],
];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Seeded steps through a real MCP server, with faults in mid-step. Throws at the first that the app's log contradicts. */
export async function soak({ steps, faults, seed, progress = () => {} }) {
  const draws = fc.sample(fc.noBias(fc.tuple(fc.nat(MOVES.length - 1), fc.nat(999), fc.nat(999_999))), {
    seed,
    numRuns: steps,
  });
  const unlucky = draws.toSorted((a, b) => a[2] - b[2]).slice(0, faults);
  const desktop = await openDesktop({ asUser: true });
  try {
    const app = await openFixture(desktop);
    const home = `${desktop.home}/server`;
    const server = await connectMcp({
      command: process.execPath,
      args: [CLI, 'mcp', '--allow', 'gtk3.py'],
      env: { ...(await desktop.env()), HOME: home },
    });
    const driverPid = () => processesOf(home).find(({ command }) => command.includes('driver-child'))?.pid;
    const seen = { counts: 0, agreed: false, steps: 0 };
    const statuses = {};
    const memory = [];
    await server.observe({ window: app.window });

    for (const draw of draws) {
      const [step, event] = MOVES[draw[0]](seen, draw[1]);
      const fault = FAULTS[unlucky.indexOf(draw) % FAULTS.length];
      const cancel = new AbortController();
      const victim = fault === 'freeze the app' ? app.child.pid : fault && driverPid();
      const call = server.act(
        { window: app.window, steps: [{ ...step, timeout_ms: fault ? 1_000 : 10_000 }] },
        { signal: cancel.signal },
      );
      const answer = call.then(
        ({ text }) => text,
        () => 'cancelled',
      );
      // These waits are the faults themselves: when one strikes, and how long a freeze lasts.
      if (fault) await delay(draw[1] % 90);
      if (fault === 'cancel') cancel.abort();
      else if (fault) process.kill(victim, fault === 'kill the driver' ? 'SIGKILL' : 'SIGSTOP');
      if (fault?.startsWith('freeze'))
        await delay(draw[2] % 2_500).then(() => process.kill(victim, 'SIGCONT'));
      const text = await answer;
      // Input that was under way has landed by the time that the app answers again.
      if (fault)
        await until(async () => /button "Count"/.test((await server.observe({ window: app.window })).text));

      const [status] = /^\w+/.exec(text);
      const events = (await app.take()).filter((logged) => !(logged[0] === 'text' && logged[2] === ''));
      const context = `step ${seen.steps + 1}, ${JSON.stringify(step)}, ${fault ?? 'no fault'}:\n${text}`;
      const mayHaveLanded = ['unknown', 'cancelled'].includes(status) && events.length > 0;
      assert.deepEqual(
        events,
        ['verified', 'sent'].includes(status) || mayHaveLanded ? [event] : [],
        context,
      );
      if (!fault) assert.match(status, /^(verified|sent)$/, context);
      else assert.equal(await heldMask(desktop), 0, context);

      statuses[status] = (statuses[status] ?? 0) + 1;
      if (events[0]?.[1] === 'Count') seen.counts++;
      if (events[0]?.[1] === 'Agree') seen.agreed = !seen.agreed;
      if (++seen.steps % 10 === 0) memory.push(residentMb(server.pid) + residentMb(driverPid()));
      progress(seen.steps);
    }

    await server.client.close();
    await until(() => processesOf(home).length === 0, 'its processes to end');
    const quarter = (index) =>
      median(memory.slice((index * memory.length) >> 2, ((index + 1) * memory.length) >> 2));
    return { statuses, warmMb: quarter(1), finalMb: quarter(3) };
  } finally {
    await desktop.close();
  }
}
