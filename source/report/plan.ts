import prettyMilliseconds from 'pretty-ms';
import {groupBy} from '../base/collections.ts';
import {counted, listed} from '../base/text.ts';
import {fixLines, section} from './forecast.ts';
import type {BlockedNode, Plan} from '../plan/plan.ts';

function blockedLines(same: readonly BlockedNode[]): string[] {
	const names = listed(
		same.map(({name}) => name),
		12,
	);
	return same
		.slice(0, 1)
		.flatMap(({verdict, reason, fixes}) => [`  ${names}: ${verdict}. ${reason}`, ...fixLines(fixes, '    ')]);
}

/** `soak` is in milliseconds for each wave. */
export function planLines({waves, blocked, accepted, warnings, seconds}: Plan, soak = 0): string[] {
	const duration = prettyMilliseconds(Math.max(1000, seconds * 1000 + soak * waves.length), {
		unitCount: 2,
		secondsDecimalDigits: 0,
	});
	const summary = `${counted(waves.flat().length, 'node')} in ${counted(waves.length, 'wave')}: about ${duration}, plus the work on each wave.`;
	const canAccept = blocked.some(({verdict}) => verdict !== 'blocked');
	return [
		waves.length > 0 ? summary : 'There is no node to drain.',
		...waves.map((nodes, index) => `  ${String(index + 1).padStart(String(waves.length).length)}. ${nodes.join(' ')}`),
		...section(`No order drains ${counted(blocked.length, 'node')} safely`, [
			...[...groupBy(blocked, ({reason}) => reason).values()].flatMap((same) => blockedLines(same)),
			...(canAccept ? ['  --accept WORKLOAD or --accept CAUSE admits a risk.'] : []),
		]),
		...section(
			'Accepted risks',
			accepted.map(({text, cause}) => `  ${text} [${cause}]`),
		),
		...section(
			'Warnings',
			warnings.map((warning) => `  ${warning}`),
		),
	];
}
