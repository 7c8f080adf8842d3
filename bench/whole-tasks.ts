import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../test/support/desktop';
import { idle, median, spread, sum, table, timed, times, tokensOf } from './measure';
import { bareSide, ourSide } from './sides';
import { TASKS } from './tasks';

async function attempt(task, who, desktop, bare) {
  const folder = mkdtempSync(join(desktop.home, '.run-'));
  const app = await idle(await task.open(desktop, folder));
  const side =
    who === 'ours' ? ourSide(desktop, app, task.given ?? []) : bareSide(bare, await bare.windowOf(app));
  const { ms, value: error } = await timed(() => task[who](side, { folder }).catch((thrown) => thrown));
  const passed = await until(() => task.passed({ app, desktop, folder }), '', 3_000).catch(() => false);
  if (!passed || error || process.env.BENCH_LOG)
    console.error(`${task.name}, ${who}, ${ms.toFixed(0)} ms:`, error ?? '', side.results.join('\n'));
  await desktop.closeApps();
  return {
    ms,
    passed,
    calls: side.results.length,
    tokens: tokensOf(side.results),
    allTokens: tokensOf([...side.results, ...(side.structured ?? []).map((data) => JSON.stringify(data))]),
    falseClaim: side.claimed && !passed,
  };
}

export async function benchTasks({ desktop, bare, runs, only }) {
  const results = [];
  for (const task of TASKS.filter(({ name }) => only.test(name))) {
    const tries = { ours: [], bare: [] };
    for (let run = 0; run < runs; run++)
      for (const who of run % 2 ? ['bare', 'ours'] : ['ours', 'bare'])
        tries[who].push(await attempt(task, who, desktop, bare));
    const summary = (all) => {
      const passing = all.filter(({ passed }) => passed);
      const typical = (field) => median((passing.length > 0 ? passing : all).map((one) => one[field]));
      return {
        passed: passing.length,
        ms: passing.map(({ ms }) => ms),
        calls: typical('calls'),
        tokens: typical('tokens'),
        allTokens: typical('allTokens'),
        falseClaims: all.filter((one) => one.falseClaim).length,
      };
    };
    results.push({ name: task.name, ours: summary(tries.ours), bare: summary(tries.bare) });
  }

  const speedUp = ({ ours, bare }) => median(bare.ms) / median(ours.ms);
  const pair = (result, field) => `${result.ours[field]} : ${result.bare[field]}`;
  const compared = results.filter((result) => Number.isFinite(speedUp(result)));
  const share = (field) =>
    sum(compared.map(({ ours }) => ours[field])) / sum(compared.map(({ bare }) => bare[field]));
  const header = ['Task', `Passed of ${runs}`, 'Calls', 'Tokens', 'Ours, ms', 'Bare, ms', 'Speed-up'];
  const rows = results.map((result) => [
    result.name,
    ...['passed', 'calls', 'tokens'].map((field) => pair(result, field)),
    spread(result.ours.ms),
    spread(result.bare.ms),
    times(speedUp(result)),
  ]);
  return [
    table(header, rows),
    `Over the ${compared.length} tasks that both passed: a median speed-up of ${times(median(compared.map(speedUp)))}, ${share('calls').toFixed(2)} of the calls and ${share('tokens').toFixed(2)} of the tokens (${share('allTokens').toFixed(2)} with the driver's structured content). False \`verified\`: ${sum(results.map(({ ours }) => ours.falseClaims))}.`,
  ].join('\n\n');
}
