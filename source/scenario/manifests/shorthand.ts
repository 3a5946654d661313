import {isFields} from '../../base/fields.ts';
import {kinds} from '../../api/kinds.ts';
import {hostnameLabel} from '../../api/nodes.ts';
import type {Path} from '../schema/mistakes.ts';
import type {Deploy} from '../schema/step.ts';
import {traitsOf} from '../../api/owners.ts';

/** What a `deploy` asks for unless it says otherwise, and the unit of `needs.room`. */
export const smallPod = {cpu: '10m', memory: '16Mi'};

/** The manifest that a `deploy` stands for. `hostnameOf` gives a node's host name label, which may not be its name. */
export function expand(deploy: Deploy, hostnameOf = (node: string) => node): unknown {
	const {name, kind = 'Deployment', replicas = 1, on, annotations, requests = smallPod, limits, spec} = deploy;
	const labels = {app: name, ...deploy.labels};
	const pin = on !== undefined && {
		nodeSelector: {...(isFields(spec?.nodeSelector) && spec.nodeSelector), [hostnameLabel]: hostnameOf(on)},
	};
	const resources = {...(Object.keys(requests).length > 0 && {requests}), ...(limits && {limits})};
	const containers = [{name: 'main', resources, ...deploy.container}];
	const terminationGracePeriodSeconds = spec?.terminationGracePeriodSeconds ?? 2;
	const podSpec = {...spec, ...pin, containers, terminationGracePeriodSeconds};
	const head = {apiVersion: kinds[kind].apiVersion, kind};
	if (kind === 'Pod') {
		return {...head, metadata: {name, labels, annotations}, spec: podSpec};
	}

	const {canScale, keeps} = traitsOf(head);
	return {
		...head,
		metadata: {name},
		spec: {
			...(canScale && {replicas}),
			...(keeps === 'name' && {serviceName: name}),
			selector: {matchLabels: labels},
			template: {metadata: {labels, annotations}, spec: podSpec},
		},
	};
}

/** Where a field of the manifest is written in the `deploy`. */
export function inShorthand(path: Path): Path {
	const container = path.indexOf('containers');
	if (container !== -1) {
		const inside = path.slice(container + 2);
		return inside[0] === 'resources' ? inside.slice(1) : ['container', ...inside];
	}

	const metadata = path.lastIndexOf('metadata');
	return metadata === -1 ? path.slice(path.lastIndexOf('spec')) : path.slice(metadata + 1);
}
