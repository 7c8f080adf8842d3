import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readJson } from '../lib/files.mjs';
import { root } from '../lib/paths.mjs';

/** Runs test/<suite> in a process of its own and counts the results. */
export function runSuite(suite, mochaArguments) {
  const folder = mkdtempSync(join(tmpdir(), 'computer-use-counts-'));
  const counts = join(folder, 'counts.json');
  const { status } = spawnSync(
    process.execPath,
    [
      join(root, 'node_modules', 'mocha', 'bin', 'mocha.js'),
      `test/${suite}/**/*.test.ts`,
      `--reporter=${join(import.meta.dirname, 'reporter.cjs')}`,
      `--reporter-option=counts=${counts}`,
      ...(process.env.CI ? ['--forbid-only'] : []),
      ...mochaArguments,
    ],
    { cwd: root, stdio: 'inherit' },
  );
  const { passes = 0, failures = 0 } = existsSync(counts) ? readJson(counts) : {};
  rmSync(folder, { recursive: true });
  // A suite that crashed or did not load has no failed test to count, yet must not pass.
  return { passed: passes, failed: status === 0 ? failures : Math.max(failures, 1) };
}
