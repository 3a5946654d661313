import mergePatch from 'json-merge-patch';
import {uniq} from 'es-toolkit';
import {checkManifest} from '../../files/manifests.ts';
import type {ApiObject} from '../../api/objects.ts';
import {InputError} from '../../base/errors.ts';
import {kinds, type Reference} from '../../api/kinds.ts';
import {hostnameLabel} from '../../api/nodes.ts';
import {UnsafeStepError} from '../errors.ts';
import {message} from '../../base/message.ts';
import {confined, isIdle, podSpecOf, restricted, withImage, withPods, type WrittenSpec} from './pod-spec.ts';
import {manifestFlaws} from './rules.ts';

/** On every pod of a run, so that a kubectl command can name them all. Its value is the namespace. */
export const drillLabel = 'kubedrill.dev/drill';

const lowestPriority = -(2 ** 31);

/** Below everyone's real work, which may therefore preempt a drill's pods; and above any drill's preemptor. */
const ordinaryPriority = -1000;

type Fitting = {
	readonly image: string;
	/** The host names of the only nodes that pods may use. */
	readonly confinement: readonly string[] | undefined;
};

type Piece = {readonly written: ApiObject; readonly sent: ApiObject; readonly fitting: Fitting};

const pieceKey = (kind: string, name = '') => `${kind}/${name}`;

/** Turns a scenario's manifests into the objects that one run sends, and remembers both. */
export class ManifestAdapter {
	/** Set once the namespace is found to refuse a pod as it is written. */
	isRestricted = false;
	readonly #pieces = new Map<string, Piece>();

	constructor(
		private readonly namespace: string,
		private readonly priorities: readonly number[],
		/** False when someone else applies the manifests, in a namespace with no class of ours. */
		private readonly hasOrdinaryClass: boolean,
	) {}

	/** The class of every pod that names none. Only a class can forbid a pod to preempt. */
	get ordinaryClass(): ApiObject {
		const head = {apiVersion: kinds.PriorityClass.apiVersion, kind: 'PriorityClass', metadata: {name: this.namespace}};
		return {...head, value: ordinaryPriority, preemptionPolicy: 'Never'};
	}

	/** The objects whose pods may preempt, each with its priority. */
	get preemptors(): Array<{object: ApiObject; priority: number}> {
		return [...this.#pieces.values()].flatMap(({written, sent}) => {
			const class_ = this.#pieces.get(pieceKey('PriorityClass', podSpecOf(written)?.priorityClassName))?.sent;
			const priority = Number(class_?.value);
			return priority > lowestPriority && class_?.preemptionPolicy !== 'Never' ? [{object: sent, priority}] : [];
		});
	}

	make(manifests: readonly unknown[], fitting: Fitting): ApiObject[] {
		const objects = manifests.map((manifest) => checkManifest(manifest, message('step-manifest')));
		const isClass = (object: ApiObject) => Number(object.kind === 'PriorityClass');
		return objects.toSorted((a, b) => isClass(b) - isClass(a)).map((object) => this.#add(object, fitting));
	}

	/** The patch to send. The patched manifest goes through the same rules as a new one. */
	patch(target: Reference, patch: Record<string, unknown>): Record<string, unknown> {
		const piece = this.#pieces.get(pieceKey(target.kind, target.name));
		if (!piece || target.namespace !== this.namespace) {
			throw new InputError(message('step-patches-other', target.kind, target.name));
		}

		const merged: unknown = mergePatch.apply(structuredClone(piece.written), patch);
		const patched = checkManifest(merged, message('step-patched-manifest'));
		const difference: unknown = mergePatch.generate(piece.sent, this.#add(patched, piece.fitting));
		return (difference ?? {}) as Record<string, unknown>;
	}

	forget({kind, name, namespace}: Reference): void {
		if (namespace === this.namespace) {
			this.#pieces.delete(pieceKey(kind, name));
		}
	}

	#add(written: ApiObject, fitting: Fitting): ApiObject {
		const classes = [...this.#pieces.values()].flatMap(({written: {kind, metadata}}) =>
			kind === 'PriorityClass' ? (metadata.name ?? []) : [],
		);
		const [flaw] = manifestFlaws(written, this.namespace, classes);
		if (flaw) {
			throw new UnsafeStepError(flaw.text);
		}

		const sent = written.kind === 'PriorityClass' ? this.#fitClass(written) : this.#fit(written, fitting);
		this.#pieces.set(pieceKey(written.kind, written.metadata.name), {written, sent, fitting});
		return sent;
	}

	/** The scenario's classes keep their order, at the very bottom of the range. */
	#fitClass(written: ApiObject): ApiObject {
		const rank = uniq(this.priorities).filter((value) => value < Number(written.value)).length;
		const metadata = {...written.metadata, name: `${this.namespace}-${written.metadata.name}`};
		return {...written, metadata, value: lowestPriority + rank};
	}

	#fit(written: ApiObject, fitting: Fitting): ApiObject {
		const object = {...written, metadata: {...written.metadata, namespace: this.namespace}};
		const spec = podSpecOf(object);
		return spec ? withPods(object, this.#fitPods(spec, fitting), {[drillLabel]: this.namespace}) : object;
	}

	#fitPods(written: WrittenSpec, {image, confinement}: Fitting): WrittenSpec {
		let spec = withImage(written, image);
		if (confinement && spec.nodeSelector?.[hostnameLabel] === undefined) {
			spec = confined(spec, confinement);
		}

		if (spec.priorityClassName) {
			spec = {...spec, priorityClassName: `${this.namespace}-${spec.priorityClassName}`};
		} else if (this.hasOrdinaryClass) {
			spec = {...spec, priorityClassName: this.namespace};
		}

		// Another image may need root, so it is left as it is for as long as the cluster admits it.
		return isIdle(spec) || this.isRestricted ? restricted(spec) : spec;
	}
}
