import {addOperator, type Operator} from '../api/operators.ts';
import {InputError} from '../base/errors.ts';
import {isFields} from '../base/fields.ts';
import {message} from '../base/message.ts';
import {ParseError} from '../files/parse-error.ts';
import {nameOf, readText} from '../files/text.ts';
import {parseYaml, type YamlDocument} from '../files/yaml-positions.ts';
import {check, type Flaw} from '../scenario/schema/mistakes.ts';
import {locate} from '../scenario/source-file.ts';
import {adviceOf} from '../words/say.ts';
import {formatVersion, operatorSchema} from './operator-schema.ts';

function operatorIn(source: YamlDocument, path: string): Operator {
	const {data, flaws} = check(operatorSchema, source.value, []);
	if (data) {
		return data;
	}

	// In another version, the other mistakes may be none.
	const isOtherVersion = isFields(source.value) && source.value.version !== formatVersion;
	const flaw: Flaw = isOtherVersion
		? {path: ['version'], text: message('operators-version', formatVersion)}
		: (flaws.find(({isKey}) => isKey) ?? flaws[0]!);
	const {line, column} = locate({path, source, includes: new Map(), manifests: new Map()}, flaw);
	const {text} = new ParseError({file: nameOf(path), line, column}, flaw.text, message('operators-see-format'));
	throw new InputError(text, adviceOf(flaw) ?? message('operators-see-format'));
}

/** Makes known the operators of these files, in YAML or JSON, one to a document. */
export async function loadOperators(paths: readonly string[]): Promise<void> {
	for (const path of paths) {
		const documents = parseYaml(await readText(path), nameOf(path));
		if (documents.length === 0) {
			throw new InputError(message('operators-file-empty', nameOf(path)));
		}

		for (const source of documents) {
			addOperator(operatorIn(source, path));
		}
	}
}
