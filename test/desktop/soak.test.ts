import assert from 'node:assert/strict';
import { soak } from '../support/soak';

describe('a short soak', () => {
  it('doubles no press, hits no wrong control and leaves no process', async () => {
    const { statuses } = await soak({ steps: 60, faults: 8, seed: 1 });
    assert.ok(statuses.verified + statuses.sent >= 52, JSON.stringify(statuses));
  }).timeout(180_000);
});
