import type {ConfigReference} from '../objects.ts';
import type {WholeContainer, WholeVolume} from './whole-spec.ts';

type Named = {readonly name?: string; readonly optional?: boolean};

/** The control plane puts these in every namespace and every pod, and restores them. */
const published = new Set(['kube-root-ca.crt', 'openshift-service-ca.crt']);

/** The ConfigMaps and Secrets without which a pod does not start. The kubelet sets up only volumes that are mounted. */
export function configReferencesOf(containers: readonly WholeContainer[], volumes: readonly WholeVolume[]) {
	const found: ConfigReference[] = [];
	const add = (kind: ConfigReference['kind'], given: Named | undefined) => {
		const name = given && !given.optional && given.name;
		if (name && !published.has(name) && !found.some((each) => each.name === name && each.kind === kind)) {
			found.push({kind, name});
		}
	};

	for (const {name, configMap, secret, projected} of volumes) {
		if (containers.some(({volumeMounts}) => volumeMounts?.some((mount) => mount.name === name))) {
			add('ConfigMap', configMap);
			add('Secret', secret && {name: secret.secretName, optional: secret.optional});
			for (const source of projected?.sources ?? []) {
				add('ConfigMap', source.configMap);
				add('Secret', source.secret);
			}
		}
	}

	for (const {env, envFrom} of containers) {
		for (const {valueFrom} of env ?? []) {
			add('ConfigMap', valueFrom?.configMapKeyRef);
			add('Secret', valueFrom?.secretKeyRef);
		}

		for (const {configMapRef, secretRef} of envFrom ?? []) {
			add('ConfigMap', configMapRef);
			add('Secret', secretRef);
		}
	}

	return found;
}

/** What belongs to the node, and is as good on the next one: its system, its runtime, sockets and logs. */
const nodePaths = [
	/^\/(?:tmp\/?)?$/,
	/^\/(?:dev|proc|sys|run|etc|boot|s?bin|lib(?:64)?|opt\/cni|var\/run)(?:\/|$)/,
	/^\/usr\/(?:s?bin|lib(?:64|exec)?|src|share\/(?:zoneinfo|ca-certificates))(?:\/|$)/,
	/^\/var\/lib\/(?:kubelet|docker|containerd|containers|cni)(?:\/|$)/,
	/[/.](?:logs?|crash)(?:\/|$)|\.sock(?:et)?$/,
];

/** The paths on its node where a pod may keep data. */
export function hostDataOf(containers: readonly WholeContainer[], volumes: readonly WholeVolume[]): string[] {
	const paths: string[] = [];
	for (const {name, hostPath} of volumes) {
		const path = hostPath?.path;
		if (
			path &&
			!/Socket|Device/.test(hostPath.type ?? '') &&
			!nodePaths.some((pattern) => pattern.test(path)) &&
			containers.some(({volumeMounts}) => volumeMounts?.some((mount) => mount.name === name && !mount.readOnly))
		) {
			paths.push(path);
		}
	}

	return paths;
}
