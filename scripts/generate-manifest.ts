import { writeFileSync } from 'node:fs';
import manifest from '../package.json';
import { FLOW_SCHEMA_PATH, flowSchema } from '../src/flows/schema';
import { languageModelTools } from '../src/tools/manifest';
import { reference, REFERENCE_PATH } from './reference';

const contributes = { ...manifest.contributes, languageModelTools: languageModelTools() };
writeFileSync('package.json', `${JSON.stringify({ ...manifest, contributes }, null, 2)}\n`);
writeFileSync(FLOW_SCHEMA_PATH, `${JSON.stringify(flowSchema(), null, 2)}\n`);
void reference().then((page) => writeFileSync(REFERENCE_PATH, page));
