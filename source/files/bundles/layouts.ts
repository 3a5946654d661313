// Where each collector puts objects. A file that no pattern leads to a known kind is never opened.
import {kindNames, kinds, type Kind} from '../../api/kinds.ts';
import {message, type Message} from '../../base/message.ts';

export type Layout = {
	readonly name: Message;
	/** Paths that only this format has. Like `files`, they may lie any number of folders down. */
	readonly marks: readonly string[];
	/** RESOURCE, with GROUP, gives the kind. A file with a NAME is one object, and any other is a whole list. */
	readonly files: readonly string[];
	/** Its own names for resources. */
	readonly aliases?: Readonly<Record<string, Kind>>;
	/** It takes every kind unless told otherwise, and may write nothing for one that has no objects. */
	readonly takesEveryKind?: boolean;
	/** It has nodes only if it is of every namespace, unless they were asked for. */
	readonly isBackup?: boolean;
	/** It picks among the pods of a namespace. */
	readonly picksPods?: boolean;
	/** It has no other JSON or YAML of its own, so any that is there was put there to be read. */
	readonly readsOtherFiles?: boolean;
	/** What it writes over a value. */
	readonly mask?: string;
	/** What it writes for null and for an empty text. */
	readonly blank?: string;
};

export const layouts: readonly Layout[] = [
	{
		// From replicatedhq/troubleshoot: pkg/collect/cluster_resources.go.
		name: message('a-troubleshoot-bundle'),
		marks: ['cluster-resources/(nodes|namespaces|resources|groups|pods/NAME).json'],
		files: [
			'cluster-resources/RESOURCE(.json)?',
			'cluster-resources/RESOURCE/NAMESPACE.json',
			'cluster-resources/custom-resources/RESOURCE.GROUP(/NAMESPACE)?.(json|yaml)',
		],
		aliases: {
			pvs: 'PersistentVolume',
			pvcs: 'PersistentVolumeClaim',
			'resource-quota': 'ResourceQuota',
		},
		mask: '***HIDDEN***',
	},
	{
		// From openshift/oc: pkg/cli/admin/inspect.
		name: message('a-must-gather'),
		marks: ['cluster-scoped-resources/(core|config.openshift.io)/.+', 'namespaces/NAMESPACE/core/pods.yaml'],
		files: [
			'cluster-scoped-resources/GROUP/RESOURCE(/NAME)?.yaml',
			'namespaces/NAMESPACE/GROUP/RESOURCE(/NAME)?.yaml',
			String.raw`namespaces/NAMESPACE/RESOURCE/NAME/\k<name>.yaml`,
			String.raw`RESOURCE/NAME/\k<name>.yaml`,
		],
	},
	{
		// From openshift/insights-operator: docs/insights-archive-sample. Its objects have no kind.
		name: message('an-insights-archive'),
		marks: ['config/node/NAME.json', 'insights-operator/gathers.json'],
		files: ['config/(storage/)?RESOURCE/NAME.json', 'config/(?=pod/|pdbs/)RESOURCE/NAMESPACE/NAME.json'],
		aliases: {node: 'Node', pod: 'Pod', pdbs: 'PodDisruptionBudget'},
		picksPods: true,
	},
	{
		// From rancher/support-bundle-kit: pkg/manager/collectors. Its few Secrets are no list of them.
		name: message('a-rancher-bundle'),
		marks: ['yamls/(cluster|namespaced/NAMESPACE)/(kubernetes/|v1/)(nodes|pods).yaml'],
		files: [
			'yamls/(cluster|namespaced/NAMESPACE)/(GROUP/)?VERSION/(?!secrets)RESOURCE.yaml',
			'yamls/(cluster|namespaced/NAMESPACE)/kubernetes/(?!secrets)RESOURCE.yaml',
		],
		takesEveryKind: true,
		blank: 'null',
	},
	{
		// From vmware-tanzu/velero: pkg/backup/backup_test.go.
		name: message('a-velero-backup'),
		marks: ['resources/(nodes|namespaces|pods)/(VERSION-preferredversion/)?(cluster|namespaces/NAMESPACE)/NAME.json'],
		files: ['resources/RESOURCE(.GROUP)?/(VERSION-preferredversion/)?(cluster|namespaces/NAMESPACE)/NAME.json'],
		takesEveryKind: true,
		isBackup: true,
	},
	{
		// From kubectl: pkg/cmd/clusterinfo/clusterinfo_dump.go.
		name: message('a-cluster-info-dump'),
		marks: ['NAMESPACE/replication-controllers.(json|yaml)', 'kube-system/NAME/logs.txt'],
		files: [
			'(?=nodes.)RESOURCE.(json|yaml)',
			'NAMESPACE/(?=(events|replication-controllers|services|daemonsets|deployments|replicasets|pods).)RESOURCE.(json|yaml)',
		],
		readsOtherFiles: true,
	},
];

const parts: Readonly<Record<string, string>> = Object.fromEntries([
	['RESOURCE', '(?<resource>[a-z-]+)'],
	['GROUP', String.raw`(?<group>[a-z\d.-]+)`],
	['VERSION', String.raw`v\d[a-z\d]*`],
	['NAMESPACE', '(?<namespace>[^/]+)'],
	['NAME', '(?<name>[^/]+)'],
	['.', String.raw`\.`],
]);

const compile = (pattern: string) =>
	new RegExp(`(?:^|/)${pattern.replaceAll(/[A-Z]+|\.(?!\+)/g, (part) => parts[part]!)}$`);

const compiled = new Map(
	layouts.map((layout) => [
		layout,
		{marks: layout.marks.map((mark) => compile(mark)), files: layout.files.map((file) => compile(file))},
	]),
);

export const layoutMarkedBy = (path: string): Layout | undefined =>
	layouts.find((layout) => compiled.get(layout)!.marks.some((mark) => mark.test(path)));

const kindsByResource = new Map(kindNames.map((kind) => [kinds[kind].resource, kind]));

/** `kind` is undefined for one that is not read. */
export type Slot = {readonly kind?: Kind; readonly namespace?: string; readonly name?: string};

function kindOf({aliases = {}}: Layout, resource: string, group: string | undefined): Kind | undefined {
	const kind = Object.hasOwn(aliases, resource) ? aliases[resource] : kindsByResource.get(resource.replaceAll('-', ''));
	// Longhorn has `nodes` too, and the metrics server `pods`.
	const own = kind && (kinds[kind].apiVersion.split('/').at(-2) ?? 'core');
	return group === undefined || group === own ? kind : undefined;
}

/** What a path holds, or undefined if it is none of the layout's. */
export function slotOf(layout: Layout, path: string): Slot | undefined {
	const slots = compiled.get(layout)!.files.flatMap((pattern) => {
		const {resource, group, namespace, name} = pattern.exec(path)?.groups ?? {};
		return resource ? [{kind: kindOf(layout, resource, group), namespace, name}] : [];
	});
	const known = slots.find(({kind, namespace}) => kind && kinds[kind].isNamespaced === (namespace !== undefined));
	return known ?? (slots.length > 0 ? {} : undefined);
}
