import {isNameOnly, keyOf, kinds, type Kind} from '../../api/kinds.ts';
import type {AnyRecord} from '../../api/records.ts';
import {InputError} from '../../base/errors.ts';
import {isFields, type Fields} from '../../base/fields.ts';
import {message} from '../../base/message.ts';
import {plainLine} from '../../base/text.ts';
import type {ClusterState} from '../../state/state.ts';
import {isAutoscalerStatus, ManifestError} from '../check.ts';
import type {Entry} from '../entries.ts';
import {visitEntry, type Visitor} from '../objects.ts';
import {ArchiveError, type Place} from '../parse-error.ts';
import {piecesOf} from '../pieces.ts';
import {streamText} from '../text.ts';
import {Holdings} from './holdings.ts';
import {layoutMarkedBy, slotOf, type Layout, type Slot} from './layouts.ts';
import {clearBlanks, clearField, isIdleField, isMasked, withMasksQuoted} from './mend.ts';

type Entries = () => AsyncIterable<Entry> | Iterable<Entry>;

type Keeper = Visitor & {
	readonly state: ClusterState;
	/** Checks an object, and puts it in the state. */
	store(kind: Kind, value: Fields, where: Place): AnyRecord | undefined;
};

const mostMends = 100;

/** Reads one file of a bundle. What is wrong in it is told by its name alone, since it may hold a Secret. */
class FileReader {
	constructor(
		readonly entry: Entry,
		readonly kind: Kind,
		readonly holdings: Holdings,
		readonly keeper: Keeper,
	) {}

	async read({namespace, name}: Slot): Promise<void> {
		const {entry, kind} = this;
		const named = {metadata: {namespace, name}};
		if (name && isNameOnly(kind) && !isAutoscalerStatus(kind, named)) {
			this.#object(named);
			return;
		}

		const {mask} = this.holdings.layout;
		const text = streamText(entry.label, entry.bytes());
		let isWhole = false;
		try {
			for await (const {type, value} of piecesOf(entry.label, mask ? withMasksQuoted(text, mask) : text)) {
				if (type === 'item') {
					this.#object(value, namespace);
				} else if (type === 'document') {
					this.#document(value, namespace);
					isWhole = true;
				}
			}
		} catch (error) {
			if (error instanceof ArchiveError || !(error instanceof InputError)) {
				throw error;
			}

			isWhole = false;
		}

		if (!isWhole) {
			this.#spoil('dump-damaged');
		}
	}

	#spoil(code: 'dump-damaged' | 'dump-redacted'): void {
		this.holdings.spoil(this.kind, message(code, plainLine(this.entry.path)));
	}

	/** Go writes null for an empty list. */
	#document(value: unknown, namespace: string | undefined): void {
		const {kind, apiVersion, items, metadata}: Fields = isFields(value) ? value : {items: value};
		if (items === undefined && !String(kind).endsWith('List')) {
			this.#object(value, namespace);
			return;
		}

		// A list's kind comes last in YAML, and `continue` is on all its pages but the last.
		const {blank} = this.holdings.layout;
		const hasMore = isFields(metadata) && Boolean(metadata.continue) && metadata.continue !== blank;
		const listed = items === blank ? [] : (items ?? []);
		if ((apiVersion !== undefined && kind === undefined) || hasMore || !Array.isArray(listed)) {
			this.#spoil('dump-damaged');
		}

		this.holdings.hasNamespaceList ||= this.kind === 'Namespace' && apiVersion !== undefined;
		for (const item of Array.isArray(listed) ? listed : []) {
			this.#object(item, namespace);
		}
	}

	#object(value: unknown, namespace?: string): void {
		const {kind} = this;
		const {mask, blank} = this.holdings.layout;
		if (!isFields(value) || !isFields(value.metadata) || (value.kind ?? kind) !== kind) {
			this.#spoil('dump-damaged');
			return;
		}

		if (blank) {
			clearBlanks(value, blank);
		}

		// Pods are told apart by their UIDs.
		const uid = kind === 'Pod' ? `${namespace}/${String(value.metadata.name)}` : undefined;
		const metadata = {namespace, uid, ...value.metadata};
		const record = this.#store({...value, apiVersion: kinds[kind].apiVersion, kind, metadata});
		if (record && mask && isMasked(record, mask)) {
			this.#spoil('dump-redacted');
		}
	}

	/** A node or a pod with a field that makes no sense still takes its place on the map. */
	#store(object: Fields): AnyRecord | undefined {
		const {mask} = this.holdings.layout;
		for (let mends = 0; mends < mostMends; mends++) {
			try {
				return this.keeper.store(this.kind, object, {file: this.entry.label});
			} catch (error) {
				if (!(error instanceof ManifestError)) {
					throw error;
				}

				if (!error.path.some((step) => isIdleField(step))) {
					this.#spoil(mask && error.message.includes(mask) ? 'dump-redacted' : 'dump-damaged');
					// A budget without its limit would block what the real one allows.
					if (this.kind !== 'Node' && this.kind !== 'Pod') {
						break;
					}
				}

				if (!clearField(object, error.path)) {
					break;
				}
			}
		}

		this.#spoil('dump-damaged');
		return undefined;
	}
}

async function layoutOf(entries: Entries): Promise<Layout | undefined> {
	let weakest: Layout | undefined;
	for await (const {path} of entries()) {
		const layout = layoutMarkedBy(path);
		// Other bundles may have a cluster-info dump inside them.
		if (layout && !layout.readsOtherFiles) {
			return layout;
		}

		weakest ??= layout;
	}

	return weakest;
}

/** Reads a folder or an archive if it is a bundle, and gives what it was found to hold. */
export async function readBundle(entries: Entries, keeper: Keeper): Promise<Holdings | undefined> {
	const layout = await layoutOf(entries);
	if (!layout) {
		return undefined;
	}

	const holdings = new Holdings(layout, keeper.state);
	const seen = new Set<string>();
	for await (const entry of entries()) {
		const slot = slotOf(layout, entry.path);
		if (slot?.kind) {
			const {kind, namespace, name} = slot;
			// Velero writes each object twice, and must-gather each pod.
			const id = name && `${kind} ${keyOf({namespace, name})}`;
			const isListed = namespace !== undefined && !layout.takesEveryKind && holdings.has(kind, namespace);
			if (!id || !(isListed || seen.has(id))) {
				await new FileReader(entry, kind, holdings, keeper).read(slot);
				holdings.add(kind, slot);
				seen.add(id ?? '');
			}
		} else if (layout.isBackup) {
			await holdings.filters.take(entry);
		} else if (!slot && layout.readsOtherFiles) {
			await visitEntry(entry, keeper);
		}
	}

	return holdings;
}
