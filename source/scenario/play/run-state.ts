import {xoroshiro128plus} from 'pure-rand/generator/xoroshiro128plus';
import type {Cluster} from '../../cluster/cluster.ts';
import {InputError} from '../../base/errors.ts';
import {zoneKeyOf} from '../../api/nodes.ts';
import type {Action, Outcome} from '../../operations/action.ts';
import type {Run} from '../../operations/run.ts';
import {ManifestAdapter} from '../manifests/manifest-adapter.ts';
import type {Outline, PlannedStep} from '../outline.ts';
import {check} from '../schema/mistakes.ts';
import {step as stepSchema, type Step} from '../schema/step.ts';
import {Bindings, chainOf, type Scope} from '../scope.ts';
import {needsNamespace} from '../subject/declared.ts';
import {Subjects} from '../subject/subject.ts';
import {defaultImage} from '../variables.ts';
import {message} from '../../base/message.ts';
import type {RunOptions, StepProgress} from '../progress.ts';
import {Chronicle} from './chronicle.ts';

/** What a run and its preflight have in common. */
export type Script = Required<Pick<RunOptions, 'language' | 'inEnglish' | 'values' | 'seed'>> & {
	readonly outline: Outline;
	readonly run: Run;
	readonly namespace: string;
	readonly isFollowing: boolean;
	/** True in the preflight of a live run too, which must do on its copy what the run will. */
	readonly isLive: boolean;
	/** Those that aim a pasted command at the cluster. */
	readonly flags: readonly string[];
};

/** What one pass through a scenario, on one cluster, comes to know. */
export function newRunState(cluster: Cluster, script: Script) {
	const {namespace, values, outline, seed, isFollowing} = script;
	const nodes = cluster.state.nodes();
	const random = xoroshiro128plus(seed);
	// The first numbers after a small seed are nearly the same for its neighbours.
	random.jump();
	return {
		...script,
		cluster,
		random,
		bindings: new Bindings({...values, namespace}, {image: defaultImage, zoneKey: zoneKeyOf(nodes)}),
		adapter: new ManifestAdapter(namespace, outline.priorities, !isFollowing),
		chronicle: new Chronicle(cluster, namespace),
		subjects: new Subjects(),
		/** The nodes as they were before the first step. */
		initialNodes: new Map(nodes.map((node) => [node.name, node])),
		claimed: new Set<string>(),
		confinements: new Map<Scope, readonly string[]>(),
		/** For each scope, by what they restore, the actions that would put things back as it found them. */
		reversals: new Map<Scope, Map<string, Action>>(),
	};
}

export type RunState = Readonly<ReturnType<typeof newRunState>>;
export type InScope = RunState & PlannedStep;

/** A step being played. What it adds differs between a run, its preflight, and following someone who types it. */
export type Turn = InScope & {
	readonly signal: AbortSignal;
	readonly act: (action: Action) => Promise<Outcome>;
	/** Marks a node as this run's. False if another run has it. */
	readonly claim: (node: string) => Promise<boolean>;
	readonly show: (progress: Partial<StepProgress>) => void;
	/** Resolves when the presenter wants to go on. */
	readonly pause?: () => Promise<void>;
};

/** The step with the values that its variables have now. */
export function resolveStep({bindings, scope, written = {}}: InScope): Step {
	const {data, flaws} = check(stepSchema, bindings.fill(scope, written), []);
	if (!data) {
		const texts = flaws.flatMap(({text, hint}) => (hint ? [text, hint] : [text]));
		throw new InputError(message('variable-values', texts));
	}

	return data;
}

export const confinementOf = ({confinements, scope}: InScope): readonly string[] | undefined =>
	chainOf(scope)
		.map((each) => confinements.get(each))
		.find(Boolean);

export const setUpOf = ({namespace, adapter, outline}: RunState): Action => ({
	type: 'apply',
	objects: needsNamespace(outline)
		? [{apiVersion: 'v1', kind: 'Namespace', metadata: {name: namespace}}, adapter.ordinaryClass]
		: [],
});
