import {xoroshiro128plus} from 'pure-rand/generator/xoroshiro128plus';
import type {Cluster} from '../../cluster/cluster.ts';
import {InputError} from '../../base/errors.ts';
import {hostnameLabel, isSchedulable, zoneKeyOf} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import type {Action} from '../../operations/action.ts';
import type {Run} from '../../operations/run.ts';
import type {Scene} from '../expect/observation.ts';
import {ManifestAdapter, type Fitting} from '../manifests/manifest-adapter.ts';
import type {Outline, PlannedStep} from '../outline.ts';
import {check} from '../schema/mistakes.ts';
import {step as stepSchema, type Step} from '../schema/step.ts';
import {Bindings, chainOf, type Scope} from '../scope.ts';
import {defaultImage, type Value} from '../variables.ts';
import {message} from '../../base/message.ts';
import type {RunOptions} from '../progress.ts';
import {Chronicle} from './chronicle.ts';

/** What a run and its preflight have in common. */
export type Script = Pick<RunOptions, 'language' | 'inEnglish'> & {
	readonly outline: Outline;
	readonly run: Run;
	readonly namespace: string;
	readonly values: Readonly<Record<string, string>>;
	readonly seed: number;
	readonly isFollowing: boolean;
	/** Those that aim a pasted command at the cluster. */
	readonly flags: readonly string[];
};

/** What one pass through a scenario, on one cluster, has come to know. */
export class RunState {
	readonly bindings: Bindings;
	readonly adapter: ManifestAdapter;
	readonly chronicle: Chronicle;
	readonly random: ReturnType<typeof xoroshiro128plus>;
	/** The nodes as they were before the first step. */
	readonly initialNodes: ReadonlyMap<string, Node>;
	readonly claimed = new Set<string>();
	readonly confinements = new Map<Scope, readonly string[]>();
	/** For each scope, by what they restore, the actions that would put things back as it found them. */
	readonly reversals = new Map<Scope, Map<string, Action>>();
	/** When the last action began. */
	since: number;
	/** Stops following the cluster's changes. */
	readonly close: () => void;

	constructor(
		readonly cluster: Cluster,
		readonly script: Script,
	) {
		const {namespace, values, outline, seed, isFollowing} = script;
		const nodes = cluster.state.nodes();
		const fallbacks = new Map<string, Value>([
			['image', defaultImage],
			['zoneKey', zoneKeyOf(nodes)],
		]);
		this.bindings = new Bindings(new Map(Object.entries({...values, namespace})), fallbacks);
		this.adapter = new ManifestAdapter(namespace, outline.priorities, !isFollowing);
		this.chronicle = new Chronicle(namespace);
		this.random = xoroshiro128plus(seed);
		// The first numbers after a small seed are nearly the same for its neighbours.
		this.random.jump();
		this.initialNodes = new Map(nodes.map((node) => [node.name, node]));
		this.since = cluster.now();
		this.close = cluster.subscribe((change) => {
			this.chronicle.apply(change, cluster.state);
		});
	}

	/** The step with the values that its variables have now. */
	resolve({scope, written = {}}: PlannedStep): Step {
		const {data, flaws} = check(stepSchema, this.bindings.fill(scope, written), []);
		if (!data) {
			const texts = flaws.flatMap(({text, hint}) => (hint ? [text, hint] : [text]));
			throw new InputError(message('variable-values', texts));
		}

		return data;
	}

	confinementOf(scope: Scope): readonly string[] | undefined {
		return chainOf(scope)
			.map((each) => this.confinements.get(each))
			.find(Boolean);
	}

	hostnameOf(node: string): string {
		return labelOf(this.cluster.state.get('Node', node)?.labels ?? {}, hostnameLabel) ?? node;
	}

	fittingOf(scope: Scope): Fitting {
		const nodes = this.confinementOf(scope);
		// Where it would rule nothing out, the manifests stay as the lesson has them.
		const isNeeded = [...this.initialNodes.values()].some((node) => isSchedulable(node) && !nodes?.includes(node.name));
		return {
			image: String(this.bindings.get(scope, 'image')),
			confinement: isNeeded ? nodes?.map((node) => this.hostnameOf(node)) : undefined,
		};
	}

	sceneOf(scope: Scope): Scene {
		const {state} = this.cluster;
		const confinement = this.confinementOf(scope);
		return {
			state,
			namespace: this.script.namespace,
			timeline: this.chronicle.timeline,
			since: this.since,
			isInPlay(name) {
				const node = state.get('Node', name);
				return node !== undefined && isSchedulable(node) && (confinement?.includes(name) ?? true);
			},
		};
	}
}
