import {uniqBy} from 'es-toolkit';
import {join} from 'shlex';
import {groupBy, unique} from '../base/collections.ts';
import {message, messageKey} from '../base/message.ts';
import type {Identity} from '../cluster/cluster.ts';
import {worstFirst} from '../forecast/verdict.ts';
import {forPool} from '../upgrade/platforms/flags.ts';
import {proseOf} from '../upgrade/platforms/own-settings.ts';
import {isForced} from '../upgrade/risks.ts';
import type {Batch, UpgradeForecast} from '../upgrade/types.ts';
import {contextOf} from './back-out.ts';
import {courseOf} from './course.ts';
import type {BackOut, Change, Wave} from './types.ts';

function waveOf({nodes, start, drain: [from, to], end, ending}: Batch): Wave {
	const verdict = ending && (isForced({ending}) ? 'degraded' : 'blocked');
	return {nodes, start: start * 1000, drain: [from * 1000, to * 1000], end: end * 1000, verdict};
}

/** What each platform's file says, with a command for each of its pools. */
function backOutOf(identity: Identity, {rolls}: UpgradeForecast): BackOut {
	const platforms = [...groupBy(rolls, ({platform}) => platform.name).values()];
	const aimed = (command: string) =>
		/^(kubectl|oc) /.test(command) ? `${command} ${join(contextOf(identity))}` : command;
	return {
		steps: platforms.map((own) => {
			const {name: platform, title = platform, backOut} = own[0]!.platform;
			const commands = backOut?.commands?.flatMap((command) => own.map(({name}) => aimed(forPool(command, name))));
			const text = backOut
				? message('back-out-platform', title, proseOf(backOut.stop), Boolean(commands))
				: message('back-out-unsaid', title);
			return {text, commands: unique(commands ?? [])};
		}),
		irreversible: uniqBy(
			rolls.flatMap(({platform: {backOut}}) => (backOut?.irreversible ? proseOf(backOut.irreversible) : [])),
			messageKey,
		),
	};
}

export function changeOfUpgrade(identity: Identity, forecast: UpgradeForecast): Change {
	const {verdict, risks, beyond, excused, notes, batches, rolls, stop, seconds, assumptions} = forecast;
	const course = courseOf(
		forecast.timeline,
		forecast.startedAt,
		batches.map((batch) => waveOf(batch)),
	);
	const reached = new Set(batches.flatMap(({nodes}) => nodes));
	return {
		kind: 'upgrade',
		verdict,
		objections: [...risks.toSorted(worstFirst), ...beyond],
		accepted: excused,
		cautions: notes,
		course: {...course, end: Math.max(course.end, seconds * 1000)},
		leftOut: rolls.flatMap(({nodes}) => nodes).filter((node) => !reached.has(node)).length,
		assumptions: [...(stop ? [message('window-to-stop', stop.node)] : []), ...assumptions],
		backOut: backOutOf(identity, forecast),
	};
}
