// `--report` on the commands that weigh a change. All that makes a ticket loads only when one is asked for.
import type {Cluster} from '../cluster/cluster.ts';
import type {Document} from '../report/blocks.ts';
import {ticketOptionsFrom} from '../report/ticket/options.ts';
import type {Audited, AuditTerms} from '../ticket/audit.ts';
import type {Change, TicketOptions} from '../ticket/types.ts';
import type {Outcome} from '../ticket/witness.ts';
import type {UpgradeForecast} from '../upgrade/types.ts';
import {words} from '../words/commands/ticket.ts';
import type {FlagValues} from './command.ts';
import {withProgress} from './progress.ts';
import {checkWritable} from './report.ts';

export const ticketFlags = {
	report: {value: 'FILE', description: words.report},
	nodeTime: {value: 'DURATION', description: words.nodeTime},
	ownerLabel: {value: 'KEY', description: words.ownerLabel},
	windowStart: {value: 'TIME', description: words.windowStart},
} as const;

type TicketFlags = FlagValues<typeof ticketFlags>;

export class TicketFile {
	constructor(
		readonly path: string,
		readonly options: TicketOptions,
	) {}

	/** `details` are what the command says of the change. They go under the ticket's head. */
	async save(cluster: Pick<Cluster, 'state' | 'identity'>, change: Change, details: Document, outcome?: Outcome) {
		const {saveTicket} = await import('../report/ticket/save.ts');
		await saveTicket(this, cluster, {change, details, outcome});
	}

	async saveAudit(cluster: Cluster, audit: Audited, terms: AuditTerms, details: Document) {
		const {changeOfAudit} = await import('../ticket/audit.ts');
		const given = {...terms, ...this.options};
		const change = await withProgress(async (onProgress) => changeOfAudit(cluster, audit, {...given, onProgress}));
		await this.save(cluster, change, details);
	}

	async saveUpgrade(cluster: Cluster, forecast: UpgradeForecast, details: Document) {
		const {changeOfUpgrade} = await import('../ticket/upgrade.ts');
		await this.save(cluster, changeOfUpgrade(cluster.identity, forecast), details);
	}
}

/** Checks the flags and the file before any long work. Undefined if no ticket is asked for. */
export async function openTicket(flags: TicketFlags): Promise<TicketFile | undefined> {
	const options = ticketOptionsFrom(flags);
	await checkWritable(flags.report);
	return flags.report === undefined ? undefined : new TicketFile(flags.report, options);
}
