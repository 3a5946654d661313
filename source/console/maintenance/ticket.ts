import {existsSync} from 'node:fs';
import {resolve} from 'node:path';
import {pickBy} from 'es-toolkit';
import {audit} from '../../audit/audit.ts';
import {InputError} from '../../base/errors.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import type {Watched} from '../../forecast/types.ts';
import {review} from '../../maintenance/review.ts';
import {rampUp} from '../../plan/ramp.ts';
import {auditBlocks} from '../../report/audit.ts';
import {headingBlocks} from '../../report/forecast.ts';
import {planBlocks} from '../../report/plan.ts';
import {ticketOptionsFrom} from '../../report/ticket/options.ts';
import {saveTicket, type Contents} from '../../report/ticket/save.ts';
import {changeOfAudit} from '../../ticket/audit.ts';
import {changeOfPlan} from '../../ticket/plan.ts';
import type {TicketOptions} from '../../ticket/types.ts';
import {words as flags} from '../../words/commands/ticket.ts';
import {words} from '../../words/console/ticket.ts';
import {askForm} from '../shell/form.ts';
import type {View} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';

/** What is on screen may be hours old, so it is forecast again. */
async function contentsOf(
	cluster: Cluster,
	subject: NonNullable<View['subject']>,
	terms: TicketOptions & Watched,
): Promise<Contents> {
	if ('audit' in subject) {
		const options = {...subject.audit, ...terms};
		const result = await audit(cluster, options);
		const change = await changeOfAudit(cluster, result, options);
		return {change, details: [...headingBlocks('Audit', cluster), ...auditBlocks(result, true)]};
	}

	const {plan} = await review(cluster, subject.plan, terms);
	const waves = rampUp(cluster.state, plan.waves, [], true);
	const change = await changeOfPlan(cluster, plan, {...terms, waves});
	return {change, details: [...headingBlocks('Plan', cluster), ...planBlocks({...plan, waves})]};
}

const optionRow = (name: 'nodeTime' | 'ownerLabel' | 'windowStart') => ({
	label: words.rows[name],
	hint: flags[name],
	check: (text: string) => ticketOptionsFrom({[name]: text || undefined}),
});

function checkFile(text: string): void {
	if (text === '') {
		throw new InputError(words.noFile);
	}
}

const mayWrite = async (session: Session, path: string) =>
	!existsSync(path) ||
	(await session.ask({title: words.replace(path), lines: [words.exists], choices: [{key: 'y', label: words.yes}]})) ===
		'y';

/** Writes the change ticket of the audit or the plan on screen. */
export async function writeTicket(session: Session): Promise<void> {
	const {cluster, view} = session;
	const file = await askForm(session, {
		title: words.title,
		verb: words.write,
		rows: {
			path: {label: words.rows.file, initial: 'ticket.html', hint: words.fileHint, check: checkFile},
			nodeTime: optionRow('nodeTime'),
			ownerLabel: optionRow('ownerLabel'),
			windowStart: optionRow('windowStart'),
		},
		build: ({path, ...typed}) => ({path, options: ticketOptionsFrom(pickBy(typed, Boolean))}),
	});
	const {subject} = view;
	if (file && subject && (await mayWrite(session, file.path))) {
		await session.tasks.start(words.title, async ({signal, onProgress}) => {
			await saveTicket(file, cluster, await contentsOf(cluster, subject, {...file.options, signal, onProgress}));
			session.tell(words.written(resolve(file.path)));
		});
	}
}
