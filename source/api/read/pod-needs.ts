import type {ConfigReference, Derived} from '../objects.ts';
import {mayHoldData} from './host-paths.ts';
import {ifAny} from './prune.ts';
import type {WholeContainer, WholeVolume} from './whole-spec.ts';

type Named = {readonly name?: string; readonly optional?: boolean};

/** The control plane puts these in every namespace and every pod, and restores them. */
const published = new Set(['kube-root-ca.crt', 'openshift-service-ca.crt']);

/** The kubelet sets up only volumes that are. */
const isMounted = (name: string, containers: readonly WholeContainer[]) =>
	containers.some(({volumeMounts}) => volumeMounts?.some((mount) => mount.name === name));

/** The ConfigMaps and Secrets without which a pod does not start. */
export function configReferencesOf(containers: readonly WholeContainer[], volumes: readonly WholeVolume[]) {
	const found: ConfigReference[] = [];
	const add = (kind: ConfigReference['kind'], given: Named | undefined) => {
		const name = given && !given.optional && given.name;
		if (name && !published.has(name) && !found.some((each) => each.name === name && each.kind === kind)) {
			found.push({kind, name});
		}
	};

	for (const {name, configMap, secret, projected, csi, azureFile, flexVolume} of volumes) {
		if (isMounted(name, containers)) {
			add('ConfigMap', configMap);
			add('Secret', secret && {name: secret.secretName, optional: secret.optional});
			add('Secret', csi?.nodePublishSecretRef ?? flexVolume?.secretRef ?? (azureFile && {name: azureFile.secretName}));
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

export const csiDriversOf = (containers: readonly WholeContainer[], volumes: readonly WholeVolume[]) =>
	volumes.some(({csi}) => csi)
		? ifAny(volumes.flatMap(({name, csi}) => (csi?.driver && isMounted(name, containers) ? csi.driver : [])))
		: undefined;

export function ephemeralClaimsOf(volumes: readonly WholeVolume[]): Derived['ephemeralClaims'] {
	let claims: Derived['ephemeralClaims'];
	for (const {name, ephemeral} of volumes) {
		const spec = ephemeral?.volumeClaimTemplate?.spec;
		if (spec) {
			claims = [...(claims ?? []), {name, accessModes: spec.accessModes, storageClassName: spec.storageClassName}];
		}
	}

	return claims;
}

/** The paths on its node where a pod may keep data. */
export function hostDataOf(containers: readonly WholeContainer[], volumes: readonly WholeVolume[]): string[] {
	const paths: string[] = [];
	for (const {name, hostPath} of volumes) {
		const path = hostPath?.path;
		if (
			path &&
			mayHoldData(path, hostPath.type) &&
			containers.some(({volumeMounts}) => volumeMounts?.some((mount) => mount.name === name && !mount.readOnly))
		) {
			paths.push(path);
		}
	}

	return paths;
}
