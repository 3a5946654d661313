import type {WholeContainer, WholeSpec} from './whole-spec.ts';

const sleeps = /(?:^|[\s;&|(/])sleep\s+["']?(\d+(?:\.\d+)?)([smh]?)(?![\w.])/g;
const secondsIn: Readonly<Record<string, number>> = {m: 60, h: 3600};

function sleepOf({lifecycle}: WholeContainer): number {
	const hook = lifecycle?.preStop;
	// How often a loop's body runs is anyone's guess, and it may not at all.
	const script = hook?.exec?.command?.join(' ').replaceAll(/\bdo\s.*?\bdone\b/gs, '');
	let seconds = hook?.sleep?.seconds ?? 0;
	for (const [, amount, unit = ''] of script?.matchAll(sleeps) ?? []) {
		seconds += Number(amount) * (secondsIn[unit] ?? 1);
	}

	return Math.min(Math.ceil(seconds), 2 ** 31 - 1);
}

/** The longest that a hook says it sleeps, or 0. Hooks run side by side. */
export function preStopSecondsOf(containers: readonly WholeContainer[]): number {
	return Math.max(0, ...containers.map((container) => sleepOf(container)));
}

const startupDelayOf = ({startupProbe}: WholeContainer) => startupProbe?.initialDelaySeconds ?? 0;

/** Both delays count from the container's start. */
const delayOf = (container: WholeContainer) =>
	Math.max(startupDelayOf(container), container.readinessProbe?.initialDelaySeconds ?? 0);

/** The soonest that probes let a pod be ready, or 0. What follows a sidecar waits for its startup probe. */
export function readinessDelayOf({containers, initContainers}: WholeSpec): number {
	let start = 0;
	let ready = 0;
	for (const sidecar of initContainers ?? []) {
		ready = Math.max(ready, start + delayOf(sidecar));
		start += startupDelayOf(sidecar);
	}

	return Math.max(ready, ...(containers ?? []).map((container) => start + delayOf(container)));
}
