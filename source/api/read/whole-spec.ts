import type {ValueOf} from '../fields/declare.ts';
import type * as details from '../fields/pod-details.ts';
import type {Container, PodSpec} from '../objects.ts';

export type WholeContainer = Container & ValueOf<typeof details.containerDetails>;

export type WholeVolume = ValueOf<typeof details.volumeDetails> & {
	readonly name: string;
	readonly hostPath?: ValueOf<typeof details.hostPathDetails>;
	readonly ephemeral?: ValueOf<typeof details.ephemeralDetails>;
};

/** A pod's spec as it is given: with the details, or else with what was derived from them before. */
export type WholeSpec = Partial<Omit<PodSpec, 'containers' | 'initContainers' | 'volumes'>> &
	ValueOf<typeof details.podDetails> & {
		readonly containers?: readonly WholeContainer[];
		readonly initContainers?: readonly WholeContainer[];
		readonly volumes?: readonly WholeVolume[];
	};
