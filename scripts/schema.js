import {writeFile} from 'node:fs/promises';
import {acceptJsonSchema} from '../source/commands/accept-schema.ts';
import {operatorJsonSchema} from '../source/commands/operator-schema.ts';
import {platformJsonSchema} from '../source/commands/platform-schema.ts';
import {jsonSchema} from '../source/scenario/schema/scenario.ts';

const schemas = {
	scenario: jsonSchema(),
	operator: operatorJsonSchema(),
	platform: platformJsonSchema(),
	accept: acceptJsonSchema(),
};

for (const [name, schema] of Object.entries(schemas)) {
	await writeFile(
		new URL(`../docs/${name}.schema.json`, import.meta.url),
		`${JSON.stringify(schema, undefined, '\t')}\n`,
	);
}
