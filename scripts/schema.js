import {writeFile} from 'node:fs/promises';
import {operatorJsonSchema} from '../source/commands/operator-schema.ts';
import {jsonSchema} from '../source/scenario/schema/scenario.ts';

for (const [name, schema] of Object.entries({scenario: jsonSchema(), operator: operatorJsonSchema()})) {
	await writeFile(
		new URL(`../docs/${name}.schema.json`, import.meta.url),
		`${JSON.stringify(schema, undefined, '\t')}\n`,
	);
}
