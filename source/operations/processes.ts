import {readFileSync} from 'node:fs';
import process from 'node:process';

type Sighting = {readonly isZombie: boolean; readonly startedAt: number};

// Linux counts in hundredths of a second here, whatever its own tick.
const tickMilliseconds = 10;
const sightingLifetime = 5000;
const sightings = new Map<number, Sighting & {readonly seenAt: number}>();

function fromProc(pid: number): Sighting {
	const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
	// The program's name comes first, in brackets, and may hold anything.
	const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
	const bootedAt = Number(/^btime (\d+)/mv.exec(readFileSync('/proc/stat', 'utf8'))?.[1]) * 1000;
	return {isZombie: fields[0] === 'Z', startedAt: bootedAt + Number(fields[19]) * tickMilliseconds};
}

/** Launching `ps` takes too long for every frame of the console, so its answers are kept for a while. */
function fromPs(pid: number): Sighting {
	const known = sightings.get(pid);
	if (known && Date.now() < known.seenAt + sightingLifetime) {
		return known;
	}

	const [state = '', ...date] = process
		.getBuiltinModule('node:child_process')
		// eslint-disable-next-line @typescript-eslint/naming-convention
		.execFileSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {env: {TZ: 'UTC'}, stdio: 'pipe'})
		.toString()
		.trim()
		.split(/\s+/v);
	const sighting = {isZombie: state.startsWith('Z'), startedAt: Date.parse(`${date.join(' ')} UTC`)};
	sightings.set(pid, {...sighting, seenAt: Date.now()});
	return sighting;
}

/** Whether a process has this id, and had it already at that time. */
export function hasLivedSince(pid: number, time: number): boolean {
	try {
		// Signal 0 is never delivered: it only asks whether the process exists.
		process.kill(pid, 0);
	} catch {
		return false;
	}

	try {
		const {isZombie, startedAt} = process.platform === 'linux' ? fromProc(pid) : fromPs(pid);
		return !(isZombie || startedAt > time);
	} catch {
		// It exists, and the system will tell no more.
		return true;
	}
}
