import {kinds, type Reference} from '../api/kinds.ts';

export type Resource = {readonly apiVersion: string; readonly resource: string; readonly isNamespaced: boolean};

export const groupPath = (apiVersion: string): string => (apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);

/** Without a name, the collection. Without a namespace, the collection across all of them. */
export function pathOf({apiVersion, resource, isNamespaced}: Resource, namespace?: string, name?: string): string {
	const scope = isNamespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
	return `${groupPath(apiVersion)}${scope}/${resource}${name === undefined ? '' : `/${encodeURIComponent(name)}`}`;
}

export const objectPath = ({kind, namespace, name}: Reference): string => pathOf(kinds[kind], namespace, name);
