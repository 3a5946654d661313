import {InputError} from '../base/errors.ts';
import {kindNames} from '../api/kinds.ts';
import type {ClusterState} from '../state/state.ts';
import {plainLine} from '../base/text.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {each, FieldError, fields, formatPath, map, text, time, type Rule} from './rules.ts';

/** What a snapshot and a recording both say of their cluster. */
export type Capture = {
	readonly capturedAt: string;
	readonly cluster: {readonly name: string; readonly mode: string; readonly version: string};
	readonly gaps?: Readonly<Record<string, string>>;
};

export function captureOf(cluster: Cluster): Capture {
	const {name, mode, version} = cluster.identity;
	return {
		capturedAt: new Date(cluster.now()).toISOString(),
		cluster: {name, mode, version},
		gaps: Object.fromEntries(cluster.state.gaps),
	};
}

const clusterFields = ['name', 'mode', 'version'];

const captureRule = fields(
	{capturedAt: time, cluster: fields(each(text, ...clusterFields), ...clusterFields), gaps: map(text)},
	'capturedAt',
	'cluster',
);

/** Checks a part of one of kubedrill's own files. */
export function checkStored<Checked>(rule: Rule, value: unknown, where: string): Checked {
	try {
		return rule(value, false) as Checked;
	} catch (error) {
		throw error instanceof FieldError
			? new InputError(
					plainLine(`${where}: ${formatPath(error.path) || 'this'} ${error.message}.`),
					'The file is damaged.',
				)
			: error;
	}
}

/** Checks a header, and notes in `state` what could not be read at the time. */
export function readCapture(header: unknown, where: string, state: ClusterState): Capture {
	const capture = checkStored<Capture>(captureRule, header, where);
	for (const kind of kindNames) {
		const reason = capture.gaps?.[kind];
		if (reason !== undefined) {
			state.gaps.set(kind, reason);
		}
	}

	return capture;
}
