import {kinds, type Reference} from '../api/kinds.ts';

export type Resource = {readonly apiVersion: string; readonly resource: string; readonly isNamespaced: boolean};

export const groupPath = (apiVersion: string): string => (apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);

/** Without a namespace, the collection across all of them. */
export function collectionPath({apiVersion, resource, isNamespaced}: Resource, namespace: string | undefined): string {
	const scope = isNamespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
	return `${groupPath(apiVersion)}${scope}/${resource}`;
}

export const objectPath = ({kind, namespace, name}: Reference): string =>
	`${collectionPath(kinds[kind], namespace)}/${encodeURIComponent(name)}`;
