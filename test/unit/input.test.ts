import assert from 'node:assert/strict';
import fc from 'fast-check';
import { actTool, tools, verifyTool } from '../../src/tools/definitions';
import { parseInput } from '../../src/tools/input';

const act = (input) => parseInput(actTool.schema, input);

describe("a tool's input", () => {
  it('is respelt where it has one meaning', () => {
    const clean = {
      steps: [
        { do: 'select_text', name: '7', text: '', timeout_ms: 50, expect: [{ name: 'A', checked: true }] },
      ],
    };
    const sloppy = {
      window: null,
      steps: JSON.stringify({
        do: 'selectText',
        name: 7,
        ref: '',
        text: '',
        timeoutMs: '50',
        expect: { name: 'A', checked: 'True' },
      }),
    };
    assert.deepEqual(act(sloppy), clean);
  });

  it('is refused by the name of the field that is wrong', () => {
    const cases = [
      [{ steps: [] }, /^steps: /m],
      [{ steps: Array(33).fill({ do: 'close' }) }, /^steps: .*32/m],
      [{ steps: [{ do: 'close' }, { do: 'fill', name: 'A' }] }, /^steps\[1\]\.text: fill needs text/m],
      [{ steps: [{ do: 'click', name: 'A', text: 'B' }] }, /^steps\[0\]\.text: is not a field of click/m],
      [{ steps: [{ do: 'click', x: 1 }] }, /^steps\[0\]\.x: give both/m],
      [{ steps: [{ do: 'press', keys: 'foo' }] }, /^steps\[0\]\.keys: /m],
      [{ steps: [{ do: 'click', label: 'A' }] }, /has no field "label"/],
    ];
    for (const [input, message] of cases) assert.throws(() => act(input), { name: 'Refusal', message });
    assert.throws(() => parseInput(verifyTool.schema, { window: 'w', expect: {} }), /expect\[0\]: is empty/);
  });

  it('is accepted or refused, never a crash', () => {
    const field = fc.constantFrom(
      'window',
      'steps',
      'expect',
      'do',
      'name',
      'to',
      '__proto__',
      'constructor',
    );
    const junk = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.constantFrom('click', '[', '{}'),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(field, tie('value'), { maxKeys: 3 }),
      ),
    })).value;
    const property = fc.property(fc.constantFrom(...tools), junk, ({ schema }, input) => {
      try {
        assert.deepEqual(parseInput(schema, parseInput(schema, input)), parseInput(schema, input));
      } catch (error) {
        assert.equal(error.name, 'Refusal');
      }
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});
