// The files by which users teach an operator or a platform: YAML or JSON, one to a document, each with its version.
import * as z from 'zod';
import {checkLabelKey, checkLabelValue} from '../api/labels.ts';
import {parseSelector} from '../api/selector.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import type {Message, Sayable} from '../base/message.ts';
import {nameOf, readText} from '../files/text.ts';
import {parseYaml, type YamlDocument} from '../files/yaml-positions.ts';
import {expected} from '../scenario/errors.ts';
import {check, type Flaw} from '../scenario/schema/mistakes.ts';
import {errorAt} from './flawed-file.ts';

export type DataFormat<Data> = {
	readonly schema: z.ZodType<Data>;
	readonly version: number;
	readonly otherVersion: Message;
	readonly seeFormat: Message;
	readonly empty: (file: Sayable) => Message;
};

export const name = z.string().trim().min(1);

export const parsedBy = (parse: (text: string) => unknown, text = name) =>
	text.superRefine((given, context) => {
		try {
			parse(given);
		} catch (error) {
			const {text, hint} = expected(error, InputError);
			context.addIssue({code: 'custom', params: {text, hint}});
		}
	});

export const selector = parsedBy(parseSelector);
export const labelKey = parsedBy(checkLabelKey);
export const labelValue = parsedBy(checkLabelValue);

/** For editors. */
export const jsonSchemaOf = (schema: z.ZodType, title: string): unknown =>
	z.toJSONSchema(schema.meta({title}), {target: 'draft-7', io: 'input'});

function dataIn<Data>(source: YamlDocument, path: string, format: DataFormat<Data>): Data {
	const {data, flaws} = check(format.schema, source.value, []);
	if (data) {
		return data;
	}

	// In another version, the other mistakes may be none.
	const isOtherVersion = isFields(source.value) && source.value.version !== format.version;
	const flaw: Flaw = isOtherVersion
		? {path: ['version'], text: format.otherVersion}
		: (flaws.find(({isKey}) => isKey) ?? flaws[0]!);
	throw errorAt(source, path, flaw, format.seeFormat);
}

export async function readDataFile<Data>(path: string, format: DataFormat<Data>): Promise<Data[]> {
	const documents = parseYaml(await readText(path), nameOf(path));
	if (documents.length === 0) {
		throw new InputError(format.empty(nameOf(path)));
	}

	return documents.map((source) => dataIn(source, path, format));
}
