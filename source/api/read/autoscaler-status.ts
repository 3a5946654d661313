// The one ConfigMap whose contents are read. Only these figures are kept of it.
import {attempt} from 'es-toolkit/util';
import {isFields, type Fields} from '../../base/fields.ts';
import {plainLine} from '../../base/text.ts';
import type {RecordOf} from '../records.ts';
import {readMeta} from './meta.ts';

export const autoscalerStatus = {
	kind: 'ConfigMap',
	namespace: 'kube-system',
	name: 'cluster-autoscaler-status',
} as const;

const fieldsIn = (value: unknown): Fields => (isFields(value) ? value : {});

/** Before 1.30 it is prose, which is put into the shape that it has since. */
const groupsInProse = (text: string) =>
	text
		.split(/^[\t ]*Name:/m)
		.slice(1)
		.map((part) => ({
			name: /\S+/.exec(part)?.[0],
			health: {
				status: /Health:\s+(\w+)/.exec(part)?.[1],
				cloudProviderTarget: /cloudProviderTarget=(\d+)/.exec(part)?.[1],
				minSize: /minSize=(\d+)/.exec(part)?.[1],
				maxSize: /maxSize=(\d+)/.exec(part)?.[1],
			},
			scaleUp: {status: /ScaleUp:\s+(\w+)/.exec(part)?.[1]},
		}));

async function groupsIn(text: string): Promise<unknown[]> {
	if (/^\s*NodeGroups:/m.test(text)) {
		return groupsInProse(text);
	}

	const {parse} = await import('yaml');
	const [, status] = attempt((): unknown => parse(text, {logLevel: 'error'}));
	const {nodeGroups} = fieldsIn(status);
	return Array.isArray(nodeGroups) ? (nodeGroups as unknown[]) : [];
}

const sizeOf = (value: unknown) => (Number.isSafeInteger(Number(value)) ? Math.max(0, Number(value)) : 0);

function readGroup({name, health, scaleUp}: Fields) {
	const {status, cloudProviderTarget, minSize, maxSize} = fieldsIn(health);
	return {
		name: typeof name === 'string' ? plainLine(name) : '',
		target: sizeOf(cloudProviderTarget),
		minSize: sizeOf(minSize),
		maxSize: sizeOf(maxSize),
		isHealthy: status === 'Healthy',
		isBackingOff: fieldsIn(scaleUp).status === 'Backoff',
	};
}

/** A status that cannot be understood has no groups. */
export async function readAutoscalerStatus({data}: Fields): Promise<RecordOf<'ConfigMap'>> {
	const {status} = fieldsIn(data);
	const groups = typeof status === 'string' ? await groupsIn(status) : [];
	const nodeGroups = groups.map((group) => readGroup(fieldsIn(group))).filter(({name}) => name !== '');
	return {...readMeta('ConfigMap', autoscalerStatus), ...(nodeGroups.length > 0 && {nodeGroups})};
}
