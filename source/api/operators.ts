// What operators do, as the files of operators/ and of `--operators` state it. docs/operators.md explains the fields.
import argoRollouts from '../../operators/argo-rollouts.json' with {type: 'json'};
import cloudNativePg from '../../operators/cloudnative-pg.json' with {type: 'json'};
import eck from '../../operators/eck.json' with {type: 'json'};
import kubeVirt from '../../operators/kubevirt.json' with {type: 'json'};
import longhorn from '../../operators/longhorn.json' with {type: 'json'};
import quorumSets from '../../operators/quorum-sets.json' with {type: 'json'};
import rook from '../../operators/rook.json' with {type: 'json'};
import strimzi from '../../operators/strimzi.json' with {type: 'json'};
import zalando from '../../operators/zalando.json' with {type: 'json'};

type Timed = {readonly seconds: number};

export type Switchover = Timed & {
	readonly labels: readonly string[];
	readonly primary: string;
	readonly replica: string;
	readonly onCordon: 'at-once' | 'once-all-ready' | 'if-node-unfit' | 'never';
	readonly taints?: readonly string[];
	readonly failsOverAlone?: boolean;
};

/** Which pods belong together, and how they behave. */
export type SetRule = {
	readonly owner?: string;
	readonly selector?: string;
	readonly groupBy?: string;
	readonly switchover?: Switchover;
	readonly releasesBudget?: Timed & {readonly driver?: string};
	readonly rollsOnEviction?: Timed & {readonly webhook: string};
	readonly migratesOnEviction?: Timed & {readonly webhook: string};
	readonly oneDomain?: {readonly topologyKey: string};
	readonly settles?: Timed;
	readonly quorum?: boolean;
};

export type Operator = {
	readonly name: string;
	readonly runsAs?: string | readonly string[];
	readonly marks?: string;
	readonly owners?: ReadonlyArray<{
		readonly group: string;
		readonly kind: string;
		readonly replaces?: 'at-once' | 'once-gone' | 'never';
		readonly keeps?: 'name' | 'node';
	}>;
	readonly sets?: readonly SetRule[];
};

// A test holds these to the schema, so that no launch has to.
let known = [
	cloudNativePg,
	zalando,
	strimzi,
	rook,
	longhorn,
	eck,
	kubeVirt,
	argoRollouts,
	quorumSets,
] as readonly Operator[];

/** The same list until one is added. */
export const knownOperators = (): readonly Operator[] => known;

/** For the whole process, before any cluster is opened. It comes first, and replaces one of the same name. */
export function addOperator(operator: Operator): void {
	known = [operator, ...known.filter(({name}) => name !== operator.name)];
}
