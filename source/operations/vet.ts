// What a server would say to a manifest, which a simulated one is given only as far as records hold it.
import {difference} from 'es-toolkit';
import {groupOfCustom, knownKind, workloadId} from '../api/kinds.ts';
import {asWritten, type ApiObject} from '../api/objects.ts';
import {toApiObject} from '../api/read/index.ts';
import {isPruned, unappliedOf} from '../api/read/unapplied.ts';
import type {AnyRecord} from '../api/records.ts';
import {fieldsIn} from '../base/fields.ts';
import {plainLine} from '../base/text.ts';
import {problemsOf} from '../simulator/admission/manifest-rules.ts';
import {mistypedIn} from '../simulator/admission/manifest-types.ts';
import {invalid} from '../simulator/api/statuses.ts';
import type {ClusterState} from '../state/state.ts';
import {isWorkload} from '../state/workloads.ts';
import {isSimulated, wholeApplied} from './merge.ts';

/** An older snapshot does not say what its templates were pruned of. */
const isKnownWhole = (record: AnyRecord) =>
	isWorkload(record) && (isSimulated(record) || !isPruned(record.spec.template) || unappliedOf(record) !== undefined);

function addressProblems(record: AnyRecord, {spec}: ApiObject): string[] {
	const [before, {clusterIP: after, type}] = [unappliedOf(record)?.address, fieldsIn(spec)];
	const isChanged = Boolean(before) && Boolean(after) && after !== before && type !== 'ExternalName';
	return isChanged ? ['spec.clusterIP: Invalid value: field is immutable'] : [];
}

function problemsOfUpdate(record: AnyRecord, manifest: ApiObject): string[] {
	const isWhole = isKnownWhole(record);
	// A sketched cluster, or a trimmed dump, has faults that are not this manifest's doing.
	const old = problemsOf({object: toApiObject(record), isWhole});
	const found = problemsOf({object: wholeApplied(record, manifest), isWhole});
	return [...difference(found, old), ...addressProblems(record, manifest)];
}

/** Throws if the server would refuse the manifest, once merged into the record that has its name. */
export function vet(state: ClusterState, manifest: ApiObject, record: AnyRecord | undefined): void {
	const kind = knownKind(manifest);
	const isBuiltIn = kind ? !groupOfCustom(kind) : manifest.apiVersion === 'networking.k8s.io/v1';
	if (!isBuiltIn) {
		return;
	}

	const {namespace = 'default', name = ''} = manifest.metadata;
	// A partial dump may show a workload only by its pods.
	const isNew = !kind || (!state.gaps.has(kind) && state.podsOf(workloadId(namespace, kind, name)).length === 0);
	const [problem] = [
		...mistypedIn(manifest[asWritten] ?? manifest),
		...(record ? problemsOfUpdate(record, manifest) : problemsOf({object: manifest, isWhole: isNew})),
	];
	if (problem) {
		throw invalid({kind: manifest.kind, name}, plainLine(problem));
	}
}
