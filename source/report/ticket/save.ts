import type {Cluster} from '../../cluster/cluster.ts';
import {ticketOf} from '../../ticket/ticket.ts';
import type {Change, TicketOptions} from '../../ticket/types.ts';
import type {Outcome} from '../../ticket/witness.ts';
import type {Document} from '../blocks.ts';
import {saveReport} from '../save.ts';
import {ticketDocument} from './document.ts';

/** `details` go under the ticket's head. */
export type Contents = {readonly change: Change; readonly details: Document; readonly outcome?: Outcome};

export const saveTicket = async (
	{path, options}: {readonly path: string; readonly options: TicketOptions},
	cluster: Pick<Cluster, 'state' | 'identity'>,
	{change, details, outcome}: Contents,
) => saveReport(path, [ticketDocument(ticketOf(cluster, change, options, outcome), details)]);
