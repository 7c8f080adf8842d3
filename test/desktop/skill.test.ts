import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertStatus, useDesktop } from '../support/desktop';
import { examplesIn } from '../support/skill';

describe("the Skill's first example", () => {
  const desktop = useDesktop({ cwd: () => join('examples') });

  it('saves a file in Mousepad, in one call', async () => {
    const file = join(desktop.home, 'list.txt');
    const [{ code }] = examplesIn('SKILL.md');
    assertStatus(await desktop.act(JSON.parse(code.replace('/tmp/list.txt', file))), 'verified');
    assert.equal(readFileSync(file, 'utf8'), 'Milk and eggs');
  });
});
