import { writeFileSync } from 'node:fs';
import manifest from '../package.json';
import { languageModelTools } from '../src/tools/manifest';

const contributes = { ...manifest.contributes, languageModelTools: languageModelTools() };
writeFileSync('package.json', `${JSON.stringify({ ...manifest, contributes }, null, 2)}\n`);
