import {join} from 'shlex';
import {splitWorkloadId} from '../api/kinds.ts';
import {formatLabelEdit} from '../api/labels.ts';
import {formatSelector} from '../api/selector.ts';
import {formatTaintEdit} from '../api/taints.ts';
import {message, type Message} from '../base/message.ts';
import type {Action, DrainOptions} from './action.ts';
import {nameOf} from './journalled-write.ts';

/** A few words, as in `Drain node-a`. */
export function describeAction(action: Action): Message {
	if ('edit' in action) {
		const edit = action.type === 'taint' ? formatTaintEdit(action.edit) : formatLabelEdit(action.edit);
		return message(`action-${action.type}`, action.nodes, edit);
	}

	if ('nodes' in action) {
		return message(`action-${action.type}`, action.nodes);
	}

	switch (action.type) {
		case 'evict': {
			return message('action-evict', action.pod);
		}

		case 'scale': {
			return message('action-scale', action.workload, action.replicas);
		}

		case 'apply': {
			return message(
				'action-apply',
				action.objects.map(({kind, metadata}) => nameOf({kind, name: metadata.name ?? ''})),
			);
		}

		case 'patch':
		case 'delete': {
			return message(`action-${action.type}`, nameOf(action.target));
		}

		case 'undo': {
			return message('action-undo', action.runs.length);
		}
	}
}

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

const objectArguments = ({kind, namespace, name}: {kind: string; namespace?: string; name: string}) => [
	nameOf({kind, name}),
	...(namespace ? ['-n', namespace] : []),
];

/** The `kubectl` line for these arguments, quoted for a POSIX shell. */
export const kubectl = (...parts: readonly string[]): string => join(['kubectl', ...parts]);

// No kubectl verb evicts one pod, and deleting it would ignore its budget.
function evictionCommand(key: string, scope: readonly string[]): string {
	const [namespace, name] = key.split('/');
	const body = JSON.stringify({apiVersion: 'policy/v1', kind: 'Eviction', metadata: {name, namespace}});
	const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
	return `${join(['echo', body])} | ${kubectl(...scope, 'create', '--raw', path, '-f', '-')}`;
}

function argumentsFor(action: Exclude<Action, {type: 'evict' | 'outage' | 'recover' | 'undo'}>): string[] {
	switch (action.type) {
		case 'cordon':
		case 'uncordon': {
			return [action.type, ...action.nodes];
		}

		case 'taint': {
			const overwrite = 'add' in action.edit ? ['--overwrite'] : [];
			return ['taint', 'nodes', ...action.nodes, formatTaintEdit(action.edit), ...overwrite];
		}

		case 'label': {
			const overwrite = action.edit.value === undefined ? [] : ['--overwrite'];
			return ['label', 'nodes', ...action.nodes, formatLabelEdit(action.edit), ...overwrite];
		}

		case 'drain': {
			return ['drain', ...action.nodes, ...drainFlagsOf(action.options)];
		}

		case 'scale': {
			return ['scale', ...objectArguments(splitWorkloadId(action.workload)), `--replicas=${action.replicas}`];
		}

		case 'apply': {
			return ['apply', '-f', '-'];
		}

		case 'patch': {
			return ['patch', ...objectArguments(action.target), '--type=merge', '-p', JSON.stringify(action.patch)];
		}

		case 'delete': {
			return ['delete', ...objectArguments(action.target)];
		}
	}
}

/** The commands that do the same; none for what kubectl cannot do. `apply` reads its objects from standard input. */
export function kubectlFor(action: Action, scope: readonly string[] = []): string[] {
	if (action.type === 'outage' || action.type === 'recover' || action.type === 'undo') {
		return [];
	}

	return [action.type === 'evict' ? evictionCommand(action.pod, scope) : kubectl(...scope, ...argumentsFor(action))];
}
