import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { parseStringPromise } from 'xml2js';
import { findFlows, shardOf } from '../../src/flows/files';
import { junitReport } from '../../src/flows/junit';

describe('finding flows', () => {
  let folder;
  before(() => {
    folder = mkdtempSync(join(tmpdir(), 'computer-use-test-'));
    for (const file of ['b.flow.yaml', 'a/c.FLOW.yml', 'none/x.yaml', 'node_modules/d.flow.yaml']) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), '');
    }
  });
  after(() => rmSync(folder, { recursive: true }));

  it('searches folders, skips dependencies, and lists a file once', async () => {
    const found = await findFlows([join(folder, 'b.flow.yaml'), folder]);
    assert.deepEqual(
      found.map((file) => relative(folder, file)),
      ['b.flow.yaml', join('a', 'c.FLOW.yml')],
    );
  });

  it('does not take finding none for a pass', async () => {
    await assert.rejects(findFlows([join(folder, 'none')]), /no \*\.flow\.yaml in this folder/);
    await assert.rejects(findFlows([join(folder, 'gone')]), /no such file or folder/);
  });
});

describe('sharding', () => {
  it('runs each flow once, in even shares, whatever order each machine lists them in', () => {
    const property = fc.property(
      fc.uniqueArray(fc.string()),
      fc.integer({ min: 1, max: 9 }),
      (files, count) => {
        const flows = files.map((file) => ({ file }));
        const shares = Array.from({ length: count }, (_, at) =>
          shardOf(at % 2 ? flows : flows.toReversed(), `${at + 1}/${count}`).map(({ file }) => file),
        );
        assert.deepEqual(shares.flat().sort(), files.toSorted());
        const sizes = shares.map(({ length }) => length);
        assert.ok(Math.max(...sizes) - Math.min(...sizes) <= 1);
      },
    );
    fc.assert(property, { seed: 5 });
  });

  it('refuses a share that there cannot be', () => {
    for (const shard of ['0/2', '3/2', '1/0', '1', '-1/2', '1.5/2', ''])
      assert.throws(() => shardOf([], shard), /--shard takes I\/N/, shard);
  });
});

describe('the JUnit report', () => {
  const entry = (name, failure?, more = {}) => {
    const flow = { name, file: 'a.flow.yaml', lines: [4] };
    const reports = [{ index: 0, status: 'verified', summary: 'close', notices: [] }];
    return { flow, result: { flow, reports, failure, durationMs: 1_500 }, ...more };
  };
  const suiteOf = async (entries) => (await parseStringPromise(junitReport(entries))).testsuites.testsuite[0];

  it('tells a failure from an unknown outcome and from a flow that did not run', async () => {
    const suite = await suiteOf([
      entry('passes'),
      entry('fails', { status: 'failed', line: 9, message: 'no' }, { trace: 'a.html' }),
      entry('is refused', { status: 'refused', line: 4, message: 'no' }),
      entry('hangs', { status: 'unknown', line: 4, message: 'no' }),
      entry('waits', undefined, { result: undefined }),
    ]);
    assert.deepEqual(
      { ...suite.$ },
      { name: 'flows', tests: '5', failures: '2', errors: '1', skipped: '1', time: '6.00' },
    );
    assert.deepEqual(
      suite.testcase.map((test) => ['failure', 'error', 'skipped'].find((tag) => tag in test)),
      [undefined, 'failure', 'failure', 'error', 'skipped'],
    );
    const [, failed] = suite.testcase;
    assert.deepEqual([failed.$.line, failed.failure[0]._], ['9', 'a.flow.yaml:9: failed: no']);
    assert.match(failed['system-out'][0], /\[\[ATTACHMENT\|a\.html\]\]/);
  });

  it('keeps any text as text', async () => {
    const tricky = fc.constantFrom(
      '<',
      '&',
      '"',
      ']]>',
      '</failure>',
      '\0',
      '\x1b',
      '\ud800',
      '\uffff',
      '\n',
    );
    const text = fc.string({ unit: fc.oneof(tricky, fc.string({ unit: 'grapheme', maxLength: 1 })) });
    const property = fc.asyncProperty(text, async (message) => {
      const entries = [entry(message, { status: 'failed', line: 1, message })];
      assert.doesNotMatch(junitReport(entries), /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u);
      const { testcase } = await suiteOf(entries);
      const legal = message.replace(/(?!\n)[\p{Cc}\p{Cs}\uffff]/gu, '\ufffd');
      assert.deepEqual([testcase.length, testcase[0].failure[0]._], [1, `a.flow.yaml:1: failed: ${legal}`]);
    });
    await fc.assert(property, { seed: 5 });
  });
});
