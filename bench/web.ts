import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CLI, connectMcp } from '../test/support/cli';
import { root, until } from '../test/support/desktop';
import { openSite } from '../test/support/site';
import { webEnv } from '../test/support/web';
import { median, spread, table, timed, tokensOf } from './measure';
import { webTasks } from './web-tasks';

/** @playwright/mcp's leanest settings: no echo of the code that it ran, no unasked snapshots, no pause after an action. */
const LEAN = '--codegen none --snapshot-mode none --timeout-settle 0'.split(' ');

/** Keeps what a server returns, which is all that a side may take names and refs from. */
function conversation({ client }) {
  const results = [];
  return {
    results,
    async call(name, input) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      results.push(content.map(({ text = '' }) => text).join('\n'));
      assert.ok(!isError, results.at(-1));
    },
    /** The first ref on the latest line that holds `part`, or on the first line after that which holds `then`. */
    ref(part, then = part) {
      const lines = results.findLast((text) => text.includes(part))?.split('\n') ?? [];
      const line = lines
        .slice(lines.findIndex((one) => one.includes(part)))
        .find((one) => one.includes(then));
      const ref = /\[(?:ref=)?([a-z\d]*\d)\]/.exec(line ?? '')?.[1];
      assert.ok(ref, `no result gave a ref for ${part}`);
      return ref;
    },
  };
}

/** Whole tasks on pages from loopback, through MCP on both sides, each in a tab that is already open. */
export async function benchWeb({ runs }): Promise<string> {
  const [env, site] = await Promise.all([webEnv(), openSite()]);
  const serve = (...args) => connectMcp({ command: process.execPath, args, env, cwd: env.HOME });
  const peerCli = join(root, 'node_modules/@playwright/mcp/cli.js');
  const ours = await serve(CLI, 'mcp', '--allow', site.origin, site.other);
  const peer = [
    peerCli,
    '--headless',
    '--isolated',
    '--no-sandbox',
    '--executable-path',
    env.COMPUTER_USE_BROWSER,
  ];
  const [usual, lean] = await Promise.all([serve(...peer), serve(...peer, ...LEAN)]);
  const sides = [
    { label: 'Computer Use', server: ours, way: 'ours' },
    { label: '@playwright/mcp, as installed', server: usual, way: 'tools' },
    { label: '@playwright/mcp, leanest settings', server: lean, way: 'tools' },
    { label: 'The same, running scripts', server: lean, way: 'script' },
  ];
  const photo = join(env.HOME, 'photo.txt');
  writeFileSync(photo, 'pixels');
  const start = site.page('<title>Start</title>Start');

  async function attempt(task, { label, server, way }) {
    site.records.length = 0;
    const talk = conversation(server);
    const { ms, value: error } = await timed(() => task[way](talk).catch((thrown) => thrown));
    const isRecorded = () => isDeepStrictEqual(site.records, [task.record]);
    const passed = !error && (await until(isRecorded, '', 3_000).catch(() => false));
    if (!passed || process.env.BENCH_LOG)
      console.error(`${task.name}, ${label}:`, error ?? '', talk.results.join('\n'));
    if (way === 'ours') await ours.act({ window: site.origin, steps: [{ do: 'navigate', url: start }] });
    else await server.client.callTool({ name: 'browser_navigate', arguments: { url: start } });
    return { ms, passed, calls: talk.results.length, tokens: tokensOf(talk.results) };
  }

  try {
    await ours.act({ steps: [{ do: 'launch', url: start }] });
    const rows = [];
    for (const task of webTasks(site, photo)) {
      const tries = sides.map((side) => ({ side, all: [] }));
      // Run 0 warms up, and the order turns round each time.
      for (let run = 0; run <= runs; run++)
        for (const { side, all } of run % 2 ? tries : tries.toReversed())
          all[run] = await attempt(task, side);
      for (const { side, all } of tries) {
        const passing = all.slice(1).filter(({ passed }) => passed);
        const [calls, tokens] = ['calls', 'tokens'].map(
          (field) => median(passing.map((one) => one[field])) ?? '–',
        );
        rows.push([
          task.name,
          side.label,
          passing.length,
          calls,
          tokens,
          spread(passing.map(({ ms }) => ms)),
        ]);
      }
    }
    return table(['Task', 'Tools', `Passed of ${runs}`, 'Calls', 'Tokens', 'p50 / p95, ms'], rows);
  } finally {
    await Promise.all([ours, usual, lean].map(({ client }) => client.close()));
    site.close();
    rmSync(env.HOME, { recursive: true, force: true, maxRetries: 3 });
  }
}
