import {join} from 'shlex';
import {splitWorkloadId} from '../api/kinds.ts';
import {formatLabelEdit} from '../api/labels.ts';
import type {ApiObject} from '../api/objects.ts';
import {formatSelector} from '../api/selector.ts';
import {formatTaintEdit} from '../api/taints.ts';
import {message, type Message} from '../base/message.ts';
import type {Action, ByType, DrainOptions} from './action.ts';
import {nameOf, type Named} from './journalled-write.ts';

const namesOf = (objects: readonly ApiObject[]) =>
	objects.map(({kind, metadata}) => nameOf({kind, name: metadata.name ?? ''}));

const titles: ByType<Message> = {
	cordon: ({nodes}) => message('action-cordon', nodes),
	uncordon: ({nodes}) => message('action-uncordon', nodes),
	taint: ({nodes, edit}) => message('action-taint', nodes, formatTaintEdit(edit)),
	label: ({nodes, edit}) => message('action-label', nodes, formatLabelEdit(edit)),
	drain: ({nodes, options}) => message(options.surge ? 'action-surge' : 'action-drain', nodes),
	outage: ({nodes}) => message('action-outage', nodes),
	recover: ({nodes}) => message('action-recover', nodes),
	evict: ({pod}) => message('action-evict', pod),
	delete: ({target}) => message('action-delete', nameOf(target)),
	scale: ({workload, replicas}) => message('action-scale', workload, replicas),
	apply: ({objects, title}) => title ?? message('action-apply', namesOf(objects)),
	patch: ({target}) => message('action-patch', nameOf(target)),
	undo: ({runs}) => message('action-undo', runs.length),
};

/** A few words, as in `Drain node-a`. */
export const describeAction = (action: Action): Message => titles[action.type](action as never);

function drainFlagsOf(options: DrainOptions): string[] {
	const {podSelector, gracePeriodSeconds, skipWaitForDeleteSeconds, timeout} = options;
	const flags = [
		options.ignoreDaemonsets && '--ignore-daemonsets',
		options.deleteEmptydirData && '--delete-emptydir-data',
		options.force && '--force',
		options.disableEviction && '--disable-eviction',
		podSelector && `--pod-selector=${formatSelector(podSelector)}`,
		gracePeriodSeconds !== undefined && `--grace-period=${gracePeriodSeconds}`,
		skipWaitForDeleteSeconds && `--skip-wait-for-delete-timeout=${skipWaitForDeleteSeconds}`,
		timeout && `--timeout=${timeout / 1000}s`,
	];
	return flags.filter((flag) => typeof flag === 'string');
}

export const locate = ({kind, namespace, name}: Named) => [
	nameOf({kind, name}),
	...(namespace ? ['-n', namespace] : []),
];
const overwrite = (isSetting: boolean) => (isSetting ? ['--overwrite'] : []);

/** The `kubectl` line for these arguments, quoted for a POSIX shell. */
export const kubectl = (...parts: readonly string[]): string => join(['kubectl', ...parts]);

// No kubectl verb evicts one pod, and deleting it would ignore its budget.
function evictionCommand(key: string, scope: readonly string[]): string {
	const [namespace, name] = key.split('/');
	const body = JSON.stringify({apiVersion: 'policy/v1', kind: 'Eviction', metadata: {name, namespace}});
	const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
	return `${join(['echo', body])} | ${kubectl(...scope, 'create', '--raw', path, '-f', '-')}`;
}

const kubectlArguments: Partial<ByType<string[]>> = {
	cordon: ({nodes}) => ['cordon', ...nodes],
	uncordon: ({nodes}) => ['uncordon', ...nodes],
	taint: ({nodes, edit}) => ['taint', 'nodes', ...nodes, formatTaintEdit(edit), ...overwrite('add' in edit)],
	label: ({nodes, edit}) => ['label', 'nodes', ...nodes, formatLabelEdit(edit), ...overwrite(edit.value !== undefined)],
	drain: ({nodes, options}) => ['drain', ...nodes, ...drainFlagsOf(options)],
	delete: ({target}) => ['delete', ...locate(target)],
	scale: ({workload, replicas}) => ['scale', ...locate(splitWorkloadId(workload)), `--replicas=${replicas}`],
	apply: () => ['apply', '-f', '-'],
	patch: ({target, patch}) => ['patch', ...locate(target), '--type=merge', '-p', JSON.stringify(patch)],
};

export const kubectlArgumentsOf = (action: Action): string[] => kubectlArguments[action.type]?.(action as never) ?? [];

/** The commands that do the same; none for what kubectl cannot do. `apply` reads its objects from standard input. */
export function kubectlFor(action: Action, scope: readonly string[] = []): string[] {
	if (action.type === 'evict') {
		return [evictionCommand(action.pod, scope)];
	}

	const given = action.type === 'apply' ? action.commands : undefined;
	return (given ?? [kubectlArgumentsOf(action)]).flatMap((parts) =>
		parts.length > 0 ? kubectl(...scope, ...parts) : [],
	);
}
