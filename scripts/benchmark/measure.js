import {readFileSync} from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';
import {spawnProgram} from '../../test/support/cli.js';

const longestRun = 900_000;

export const progress = (text) => console.error(`· ${text}`);

/** Resident megabytes: VmRSS for now, VmHWM for the peak so far. Zero once the process has ended. */
export function memoryOf(pid, field = 'VmHWM') {
	const line = readFileSync(`/proc/${pid}/status`, 'utf8')
		.split('\n')
		.find((each) => each.startsWith(field));
	return line ? (Number.parseInt(line.split(':')[1], 10) * 1024) / 1e6 : 0;
}

function cpuMilliseconds(pid) {
	const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').slice(11, 13);
	return (Number(user) + Number(system)) * 10;
}

/** The percentage of one core that a process uses over the next `duration` milliseconds. */
export async function cpuOf(pid, duration) {
	const before = cpuMilliseconds(pid);
	await delay(duration);
	return ((cpuMilliseconds(pid) - before) / duration) * 100;
}

/** Runs a program to its end, for its time and peak memory. A run that fails is not a measurement. */
export async function runMeasured(program, arguments_, {env, exitCodes = [0]} = {}) {
	const start = performance.now();
	const {child, exit} = spawnProgram(program, arguments_, {env});
	let memory = 0;
	const sampler = setInterval(() => {
		memory = Math.max(memory, memoryOf(child.pid));
		if (performance.now() - start > longestRun) {
			child.kill('SIGKILL');
		}
	}, 10);
	child.once('exit', () => clearInterval(sampler)).once('error', () => clearInterval(sampler));
	const {code, signal, stdout, stderr} = await exit;
	if (!exitCodes.includes(code) || stderr.includes('unexpected error')) {
		throw new Error(
			`${[program, ...arguments_].join(' ')} ended with ${code ?? signal}:\n${stdout.slice(-1000)}${stderr.slice(-2000)}`,
		);
	}

	return {time: performance.now() - start, memory, stdout};
}
