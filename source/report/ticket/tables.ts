import {sumBy} from 'es-toolkit';
import {groupBy} from '../../base/collections.ts';
import type {Affected} from '../../ticket/affected.ts';
import type {Ticket} from '../../ticket/ticket.ts';
import {common} from '../../words/report/common.ts';
import {words} from '../../words/report/ticket.ts';
import {section, type Block, type Mark} from '../blocks.ts';

export type Row = {readonly cells: readonly string[]; readonly tint?: Mark | false};

const tableOf = (header: readonly string[], rows: readonly Row[]): Block =>
	rows.length > 0 && {
		type: 'table',
		header,
		rows: rows.map(({cells}) => cells),
		tints: rows.map(({tint}) => tint || undefined),
	};

const mostRows = 30;

/** Keeps a ticket's head short: a long table is cut there, and given whole at the end. */
export class Tables {
	readonly annexes: Block[] = [];

	/** The rows come most telling first. `arrange` puts those that are shown in the order to read them. */
	add<Own extends Row>(
		title: string,
		header: readonly string[],
		rows: Own[],
		arrange = (shown: Own[]) => shown,
	): Block[] {
		const isLong = rows.length > mostRows;
		this.annexes.push(isLong && section(words.annex(title), [tableOf(header, arrange(rows))]));
		return [tableOf(header, arrange(rows.slice(0, mostRows))), isLong && words.moreInAnnex(rows.length - mostRows)];
	}
}

export const nothing = '–';

/** To the second, and never 0 for what took any time. */
export const spanText = (time: number): string =>
	common.duration(Math.max(Math.sign(time), Math.round(time / 1000)) * 1000);

export function zeroText({goesDown, staysDown, atZero}: Affected): string {
	return staysDown ? words.staysDown : spanText(goesDown ? Math.max(1, atZero) : 0);
}

const teamText = (team: string | undefined) => team ?? words.noTeam;

export function affectedSection({affected, teamOf, ownerLabel}: Ticket, tables: Tables): Block {
	const who = ownerLabel === undefined ? 'Namespace' : words.team;
	const teams = groupBy(affected, ({workload}) => teamOf(workload));
	const teamRows = [...teams].map(([team, own]): Row => {
		const down = own.filter(({goesDown}) => goesDown).length;
		const figures = [own.length, sumBy(own, ({moves}) => moves), down].map(String);
		return {cells: [teamText(team), ...figures, zeroText(own[0]!)], tint: down > 0 && 'bad'};
	});
	const rows = affected.map((each) => {
		const {workload, moves, lowest, initial, short, goesDown} = each;
		const team = teamOf(workload);
		const cells = [teamText(team), workload, `${moves}`, words.outOf(lowest, initial), spanText(short), zeroText(each)];
		return {team, cells, tint: goesDown && ('bad' as const)};
	});
	const isLabelUnused = ownerLabel !== undefined && teams.size === 1 && teams.has(undefined);
	return section(words.affected, [
		affected.length === 0 ? words.nobodyAffected : words.teamsBy(ownerLabel),
		isLabelUnused && words.labelUnused(ownerLabel),
		...tables.add(who, [who, ...words.teamColumns], teams.size > 1 ? teamRows : []),
		...tables.add(words.affected, [who, ...words.workloadColumns], rows, (shown) =>
			[...groupBy(shown, ({team}) => team).values()].flat(),
		),
	]);
}

export function wavesTable({course, window, kind}: Ticket, tables: Tables): Block[] {
	const isMixed = course.waves.some(({verdict}) => verdict);
	const rows = course.waves.map(({nodes, start, drain = [0, 0], end, verdict}, index): Row => {
		const times = [words.shortTime(window.start + start), spanText(drain[1] - drain[0]), spanText(end - start)];
		return {
			cells: [`${index + 1}`, words.nodes(nodes), ...times, ...(isMixed ? [common.verdicts[verdict ?? 'safe']] : [])],
			tint: verdict && (verdict === 'blocked' ? 'bad' : 'warning'),
		};
	});
	return tables.add(
		words.schedule,
		[kind === 'audit' ? words.turn : words.wave, ...words.waveColumns, ...(isMixed ? ['Verdict'] : [])],
		rows,
	);
}

export function cronTable({calendar, ownerLabel}: Ticket, tables: Tables): Block[] {
	const withTeam = (name: string, team: string) => (ownerLabel === undefined ? [name] : [name, team]);
	const rows = calendar.due.map(({key, team, schedule, timeZone, runs}): Row => {
		const times = runs
			? [words.shortTime(runs.first), `${runs.likely}`, `${runs.worst}`]
			: [words.cannotTell, '?', '?'];
		return {cells: [...withTeam(key, teamText(team)), timeZone ? `${schedule} (${timeZone})` : schedule, ...times]};
	});
	return tables.add(words.cronJobs, [...withTeam('CronJob', words.team), ...words.cronColumns], rows);
}
