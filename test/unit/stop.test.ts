import assert from 'node:assert/strict';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FileStore } from '../../src/consent/file-store';
import { StopLatch } from '../../src/consent/stop';

describe('the stop latch', () => {
  let root, folder;
  const open = () => new StopLatch(new FileStore(folder));
  beforeEach(() => (folder = join((root = fs.mkdtempSync(join(tmpdir(), 'stop-'))), 'consent')));
  afterEach(() => fs.rmSync(root, { recursive: true }));

  it('acts at once, and holds for the next process until it is resumed', async () => {
    const latch = open();
    const seen = [];
    latch.changed.on(() => seen.push(latch.stopped));
    assert.equal(latch.stopped, false);
    const saving = latch.stop();
    assert.deepEqual(seen, [true]);
    await saving;
    assert.equal(open().stopped, true);
    await latch.resume();
    assert.deepEqual([seen, open().stopped], [[true, false], false]);
  });

  it('ends as the last of several quick turns left it', async () => {
    const latch = open();
    await Promise.all([latch.stop(), latch.resume(), latch.stop()]);
    assert.deepEqual([latch.stopped, open().stopped], [true, true]);
  });

  it('reaches another window', async () => {
    const store = new FileStore(folder);
    const other = new StopLatch(store);
    const stopWatching = store.watch(() => other.announce());
    const told = new Promise((resolve) => other.changed.on(() => resolve(other.stopped)));
    await open().stop();
    assert.equal(await told, true);
    stopWatching();
  });

  it('holds when it cannot be saved', async () => {
    const latch = new StopLatch({ get() {}, update: () => Promise.reject(new Error('disk full')) });
    await assert.rejects(latch.stop(), /disk full/);
    assert.equal(latch.stopped, true);
  });

  it('takes a damaged record for a Stop, which Resume mends', async () => {
    const latch = open();
    await latch.resume();
    fs.writeFileSync(join(folder, 'stop.json'), '{"vers');
    assert.equal(latch.stopped, true);
    await latch.resume();
    assert.equal(latch.stopped, false);
  });
});
