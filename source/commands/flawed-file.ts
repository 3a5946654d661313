import {InputError} from '../base/errors.ts';
import type {Message} from '../base/message.ts';
import {ParseError} from '../files/parse-error.ts';
import {nameOf} from '../files/text.ts';
import type {YamlDocument} from '../files/yaml-positions.ts';
import type {Flaw} from '../scenario/schema/mistakes.ts';
import {locate} from '../scenario/source-file.ts';
import {adviceOf} from '../words/say.ts';

/** A flaw with its file, line and column. `hint` is for one that brings no advice of its own. */
export function errorAt(source: YamlDocument, path: string, flaw: Flaw, hint: Message): InputError {
	const {line, column} = locate({path, source, includes: new Map(), manifests: new Map()}, flaw);
	const {text} = new ParseError({file: nameOf(path), line, column}, flaw.text, hint);
	return new InputError(text, adviceOf(flaw) ?? hint);
}
