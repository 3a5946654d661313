// A backup that leaves out no namespace holds Velero's own, and in it the Backup that was running, with its filters.
import {attemptAsync} from 'es-toolkit';
import {isFields, type Fields} from '../../base/fields.ts';
import type {Entry} from '../entries.ts';
import {visitEntry} from '../objects.ts';

const backupFile = /(?:^|\/)resources\/backups\.velero\.io\/.+\.json$/;
const definitionFile = /(?:^|\/)resources\/customresourcedefinitions\.[^/]+\/.+\/backups\.velero\.io\.json$/;

const listIn = (spec: Fields, name: string): unknown[] => (Array.isArray(spec[name]) ? spec[name] : []);
const isPick = (included: unknown[]) => included.length > 0 && !included.includes('*');

const picksObjects = (spec: Fields) =>
	isPick(listIn(spec, 'includedNamespaces')) ||
	listIn(spec, 'excludedNamespaces').length > 0 ||
	listIn(spec, 'orLabelSelectors').length > 0 ||
	(isFields(spec.labelSelector) && Object.keys(spec.labelSelector).length > 0);

/** Velero excludes the kinds of volume snapshots by itself. */
const picksKinds = (spec: Fields) =>
	['Resources', 'NamespaceScopedResources', 'ClusterScopedResources'].some(
		(filter) =>
			isPick(listIn(spec, `included${filter}`)) ||
			listIn(spec, `excluded${filter}`).some((kind) =>
				/^(?:\*|limit|(?:resource)?quota|pv|persistent)/i.test(String(kind)),
			),
	);

/** What a backup tells of its own filters. */
export class BackupFilters {
	readonly #running: Fields[] = [];
	#isInstalled = false;

	/** Whether namespaces or labels were picked. Undefined if it does not tell. */
	get picksObjects(): boolean | undefined {
		if (this.#running.length > 0) {
			return this.#running.some((spec) => picksObjects(spec));
		}

		return this.#isInstalled ? true : undefined;
	}

	/** Whether kinds that many clusters lack may have been left out. */
	get picksKinds(): boolean {
		return this.#running.some((spec) => picksKinds(spec));
	}

	async take(entry: Entry): Promise<void> {
		const object = ({spec, status}: Fields) => {
			if (isFields(spec) && isFields(status) && status.phase === 'InProgress') {
				this.#running.push(spec);
			}
		};

		const isBackup = backupFile.test(entry.path);
		this.#isInstalled ||= isBackup || definitionFile.test(entry.path);
		if (isBackup) {
			// One that cannot be read tells nothing.
			await attemptAsync(async () => visitEntry(entry, {object}));
		}
	}
}
