import {versionOneKinds} from '../../api/kinds.ts';
import {isActive} from '../../api/pods.ts';
import type {Identity, Link} from '../../cluster/cluster.ts';
import type {ClusterState} from '../../state/state.ts';
import {words} from '../../words/console/shell.ts';
import {common} from '../../words/report/common.ts';
import {words as status} from '../../words/report/status.ts';
import {say} from '../../words/say.ts';
import {apart, joined, line, lineWidth, shortened, type Colour, type Line} from '../text/line.ts';
import {accent, bad, badge, bold, faint, percent, timeOfDay, warn} from '../text/theme.ts';

type Status = {
	readonly identity: Identity;
	readonly link: Link;
	readonly state: ClusterState;
	readonly changes: number;
	readonly isTwin?: boolean;
};

const modeColours: Record<Identity['mode'], Colour> = {live: 'red', simulated: 'green', replay: 'magenta'};

const shareRead = (pods: number, expected?: number) =>
	expected ? percent(Math.min(0.99, pods / expected)) : undefined;

/** What gives way on a narrow screen is, in turn, the version, the program's name and the middle of the context's. */
export function headerLine({identity, link, state, changes, isTwin}: Status, width: number): Line {
	const pending = state.unscheduledPods().filter((pod) => isActive(pod)).length;
	const totals = joined([
		link.status === 'loading' && accent(words.loading(shareRead(state.count('Pod'), link.expectedPods))),
		bold(status.totals(state.count('Node'), state.count('Pod'))),
		pending > 0 && warn(status.pending(pending)),
		changes > 0 && accent(words.toUndo(changes)),
	]);
	const mode = line(
		badge(common.modes[identity.mode], modeColours[identity.mode]),
		link.status === 'stale' && badge(words.stale, 'yellow'),
		identity.isReadonly && identity.mode !== 'replay' && badge(words.readonly, 'blue'),
		' ',
	);
	const as =
		identity.mode === 'live' && identity.as && warn(` ${words.as(shortened(identity.as, Math.floor(width / 4)))}`);
	const room = width - lineWidth(line(totals, as)) - 3;
	const brand = bold(accent(' kubedrill '));
	const label = isTwin ? words.twinOf(identity.name) : identity.name;
	const name = bold(label);
	const start = [line(brand, mode, name, ' ', faint(identity.version)), line(brand, mode, name)].find(
		(candidate) => lineWidth(candidate) <= room,
	);
	const least = line(mode, bold(shortened(label, Math.max(8, room - lineWidth(mode)))));
	return apart(line(start ?? least, as), line(totals, ' '), width);
}

/** Why what is on screen may not be the whole truth. */
export function caveats({identity, link, state}: Status): Line[] {
	// A forecast names the newer kinds that it could not check.
	const unread = versionOneKinds.filter((kind) => state.gaps.has(kind));
	const reason = unread[0] && state.gaps.get(unread[0]);
	return [
		link.status === 'stale' &&
			line(bold(bad(` ${words.staleSince(timeOfDay(link.since))}`)), ' ', bad(say(link.reason))),
		reason !== undefined && line(warn(` ${words.unread(unread)}`), faint(words.because(say(reason)))),
		identity.basis !== undefined && faint(` ${common.basedOn(say(identity.basis))}`),
	].filter((caveat) => caveat !== false);
}
