import type {Proposal} from '../../guard/old-guard.ts';
import {unique} from '../../base/collections.ts';
import {counted, listed, plainLine} from '../../base/text.ts';
import {describeAction} from '../../operations/describe.ts';
import {UnsafeStepError} from '../errors.ts';
import {translate} from '../language.ts';
import type {Consent, RunOptions} from '../progress.ts';
import type {Preflight} from './preflight.ts';
import type {RunState} from './run-state.ts';

/** What the user has agreed to. One yes covers the run, for as long as it touches no node or pod that it did not name. */
export class Agreement {
	readonly #accepted = new Set<string>();

	constructor(
		private readonly stage: RunState,
		private readonly confirm: RunOptions['confirm'],
	) {}

	async open({proposals, doubt}: Preflight, shouldKeep: boolean): Promise<void> {
		const {outline, language, namespace} = this.stage.script;
		await this.#ask(`Run "${translate(outline.root.title, language)}"`, proposals, [
			`Creates the namespace ${namespace}, and priority classes named after it.`,
			...(doubt ? [`A rehearsal on a copy failed at ${doubt}`] : []),
			shouldKeep ? 'Its changes stay until "kubedrill undo".' : 'Its changes are undone at the end.',
		]);
	}

	/** Asks again if the step goes further than what was agreed. Throws on a no. */
	async cover(proposal: Proposal): Promise<true> {
		if (!this.#termsOf(proposal).every((term) => this.#accepted.has(term))) {
			await this.#ask(proposal.description, [proposal], ['This step goes further than the rehearsal did.']);
		}

		return true;
	}

	#hitBy({forecast}: Proposal) {
		const own = `${this.stage.script.namespace}/`;
		return forecast.pods.filter(({pod, fate}) => fate !== 'stays' && !pod.startsWith(own));
	}

	/** By workload, since a replacement pod has a name of its own. */
	#termsOf(proposal: Proposal): string[] {
		const {action} = proposal;
		return [
			...('nodes' in action ? action.nodes.map((node) => `changes ${node}`) : []),
			...this.#hitBy(proposal).map(({workload, from}) => `hits ${workload} on ${from}`),
			...proposal.hazards.map(({workload, node}) => `endangers ${workload} on ${node}`),
		];
	}

	async #ask(what: string, proposals: readonly Proposal[], remarks: readonly string[]): Promise<void> {
		const {name, origin} = this.stage.cluster.identity;
		const hit = unique(proposals.flatMap((proposal) => this.#hitBy(proposal)).map(({pod}) => pod));
		const hazards = proposals.flatMap((proposal) => proposal.hazards);
		const unknown = unique(proposals.flatMap(({forecast}) => forecast.unknown));
		const changes = unique(proposals.map(({action}) => describeAction(action)));
		const lines = [
			...remarks,
			...(changes.length > 0 ? [`It will: ${listed(changes, 12)}.`] : []),
			...(hit.length > 0
				? [
						`It hits ${counted(hit.length, 'pod')} that it did not create: ${listed(hit, 30)}.`,
						'Evictions and deletions cannot be undone, and pods do not move back.',
					]
				: ['It hits no pod but its own.']),
			...(unknown.length > 0 ? [`Not modelled: ${listed(unknown, 3)}`] : []),
		];
		const consent: Consent = {
			question: plainLine(`${what} on context ${name} (${origin})?`),
			lines: lines.map((line) => plainLine(line)),
			hazards: unique(hazards.map(({text}) => plainLine(text))),
			node: hazards[0]?.node,
		};
		if (!(await this.confirm(consent))) {
			throw new UnsafeStepError('Not confirmed.', 'Rehearse it on a copy with --twin.');
		}

		for (const term of proposals.flatMap((proposal) => this.#termsOf(proposal))) {
			this.#accepted.add(term);
		}
	}
}
