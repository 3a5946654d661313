import type * as models from '@kubernetes/client-node/dist/gen/models/all.js';
import {metadata} from '../fields/common.ts';
import {fieldOf, required, type Declarations, type ValueOf} from '../fields/declare.ts';
import {text} from '../fields/rules.ts';
import type {Derived, Labels, PodSpec} from '../objects.ts';

/** The type that client-node generated from Kubernetes' schema. A custom resource has none, and goes unchecked. */
type ModelOf<Kind extends string, ApiVersion> = ApiVersion extends `${infer _Group}/${infer Version}`
	? ModelOf<Kind, Version>
	: typeof models extends Record<`${Capitalize<ApiVersion & string>}${Kind}`, new () => infer Model>
		? Model
		: Record<string, unknown>;

type NamesIn<Own> = Exclude<keyof Own & string, keyof Derived>;

/** The paths of the fields that a model lacks, or has with another type. Its `default` is named `_default`. */
type Strays<Own, Model, Path extends string = ''> =
	Own extends ReadonlyArray<infer Item>
		? Model extends ReadonlyArray<infer Other>
			? Strays<Item, Other, Path>
			: Path
		: Own extends string | number | boolean
			? Own extends (Model extends Date ? string : Model)
				? never
				: Path
			: string extends keyof Own | keyof Model
				? never
				: {
						[Name in NamesIn<Own>]: Name extends keyof Model
							? Strays<NonNullable<Own[Name]>, NonNullable<Model[Name]>, `${Path}.${Name}`>
							: `_${Name}` extends keyof Model
								? never
								: `${Path}.${Name}`;
					}[NamesIn<Own>];

type Without<Paths> = [Paths] extends [never] ? unknown : {notInKubernetes: Paths};

type Mover = {readonly namespace: string; readonly labels: Labels; readonly spec: PodSpec};

type Definition<Kind extends string, ApiVersion, Fields, Derived> = {
	readonly kind: Kind;
	readonly apiVersion: ApiVersion;
	/** Needed only if it is not the kind's plural in lower case. */
	readonly resource?: string;
	readonly isNamespaced?: boolean;
	/** What is kept of an object, beside its metadata. */
	readonly fields: Fields & NoInfer<Without<Strays<ValueOf<Fields>, ModelOf<Kind, ApiVersion>>>>;
	/** What kubedrill works out itself, and Kubernetes has no field for. */
	readonly derived?: Derived;
	/** Whether not seeing this kind leaves in doubt what becomes of a pod that moves. Unless it says, every one. */
	readonly mattersTo?: (pod: Mover) => boolean;
};

export const podsWithClaims = ({spec}: Mover): boolean =>
	spec.volumes?.some((volume) => volume.ephemeral ?? volume.persistentVolumeClaim) ?? false;

/** The name that a kind's resource has by convention. */
export const pluralOf = (kind: string): string =>
	`${kind.toLowerCase()}s`.replace(/(?<=[sx]|[cs]h)s$/, 'es').replace(/(?<![aeiou])ys$/, 'ies');

export function defineKind<
	Kind extends string,
	ApiVersion extends string,
	Fields extends Declarations,
	Derived = unknown,
>(definition: Definition<Kind, ApiVersion, Fields, Derived>) {
	const {kind, apiVersion, isNamespaced = true, mattersTo = () => true} = definition;
	const merged: unknown = {...definition.fields, ...definition.derived};
	const fields = merged as Fields & Derived;
	const {resource = pluralOf(kind)} = definition;
	const {rule} = fieldOf<Declarations>({apiVersion: text, metadata: required(metadata), ...fields});
	return {
		kind,
		apiVersion,
		resource,
		isNamespaced,
		fields,
		mattersTo,
		rule,
		shape: fieldOf<Declarations>(fields).shape,
	};
}
