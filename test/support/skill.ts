import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const skillFolder = join(__dirname, '..', '..', 'media', 'skills', 'computer-use');

/** Each of the Skill's pages, by its path in the folder. */
export const skillPages = new Map(
  ['SKILL.md', ...readdirSync(join(skillFolder, 'references')).map((name) => `references/${name}`)].map(
    (path) => [path, readFileSync(join(skillFolder, path), 'utf8')],
  ),
);

/** A page's fenced blocks. One that is a tool's input names the tool after its language. */
export const examplesIn = (path) =>
  [...skillPages.get(path).matchAll(/^```(\w+) ?(\w*)\r?\n([^]*?)^```/gm)].map(
    ([, language, tool, code]) => ({
      language,
      tool,
      code,
    }),
  );
