import {addOperator, type Operator} from '../api/operators.ts';
import {message} from '../base/message.ts';
import {readDataFile, type DataFormat} from './data-files.ts';
import {formatVersion, operatorSchema} from './operator-schema.ts';

const format: DataFormat<Operator> = {
	schema: operatorSchema,
	version: formatVersion,
	otherVersion: message('operators-version', formatVersion),
	seeFormat: message('operators-see-format'),
	empty: (file) => message('operators-file-empty', file),
};

/** Makes known the operators of these files. */
export async function loadOperators(paths: readonly string[]): Promise<void> {
	for (const path of paths) {
		for (const operator of await readDataFile(path, format)) {
			addOperator(operator);
		}
	}
}
