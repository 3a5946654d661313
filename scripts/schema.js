import {writeFile} from 'node:fs/promises';
import {jsonSchema} from '../source/scenario/schema/scenario.ts';

await writeFile(
	new URL('../docs/scenario.schema.json', import.meta.url),
	`${JSON.stringify(jsonSchema(), undefined, '\t')}\n`,
);
