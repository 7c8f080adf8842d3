import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import english from '../../package.nls.json';
import { interfaceMessages } from '../support/interface-text';

const read = (path) => readFileSync(join(__dirname, '..', '..', path), 'utf8');

/** What a translation must carry over as it is: placeholders, links, code, options, settings and line breaks. */
const fixedParts = (text) =>
  (text.match(/\{\d+\}|\]\(.+?\)|`.+?`|--[a-z-]+|computerUse(\.\w+)+|\n/g) ?? []).sort();

function assertTranslates(path, originals) {
  const { '//': note, ...translations } = JSON.parse(read(path));
  assert.match(note, /^Model-translated/);
  const onlyIn = (one, other) => Object.keys(one).filter((key) => !other[key]);
  assert.deepEqual(
    { missing: onlyIn(originals, translations), stale: onlyIn(translations, originals) },
    { missing: [], stale: [] },
  );
  for (const [key, original] of Object.entries(originals))
    assert.deepEqual(fixedParts(translations[key]), fixedParts(original), key);
}

describe('the interface text', () => {
  it('has each key that the manifest uses, and no other', () => {
    const used = [...read('package.json').matchAll(/"%(.+?)%"/g)].map(([, key]) => key);
    assert.deepEqual([...new Set(used)].sort(), Object.keys(english).sort());
  });

  for (const language of ['zh-cn', 'ja', 'ru']) {
    it(`is whole in ${language}`, () => {
      const messages = Object.fromEntries(interfaceMessages().map((message) => [message, message]));
      assertTranslates(`l10n/bundle.l10n.${language}.json`, messages);
      assertTranslates(`package.nls.${language}.json`, english);
    });
  }
});
