import {idOf} from '../api/kinds.ts';
import type {AnyRecord} from '../api/records.ts';
import type {Reverter} from './types.ts';

/** Argo CD and Flux come first: they also install charts, and act sooner than a person who runs Helm. */
export function reverterOf(record: AnyRecord): Reverter | undefined {
	const {labels, annotations, kind, namespace, name} = record;
	// Argo CD ignores an id that was copied from another object.
	const id = annotations['argocd.argoproj.io/tracking-id'];
	const app = id?.endsWith(`/${kind}:${namespace}/${name}`) ? id.split(':')[0] : undefined;
	const isSpared = [labels, annotations].some((each) => each['kustomize.toolkit.fluxcd.io/reconcile'] === 'disabled');
	const marks = [
		['Argo CD', app ?? labels['argocd.argoproj.io/instance']],
		['Flux', isSpared ? undefined : labels['kustomize.toolkit.fluxcd.io/name']],
		['Flux', labels['helm.toolkit.fluxcd.io/name']],
		['Helm', annotations['meta.helm.sh/release-name']],
	] as const;
	const [tool, source] = marks.find(([, source]) => source) ?? [];
	return tool && source ? {tool, name: source, object: idOf(record)} : undefined;
}
