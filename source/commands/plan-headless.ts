// A roll without the console: a line log on standard error, and signals to stop it.
import process from 'node:process';
import type {Cluster} from '../cluster/cluster.ts';
import type {Brakes, Maintenance, RollOptions, Steering} from '../maintenance/progress.ts';
import {runPlan} from '../maintenance/runner.ts';
import type {Blocks} from '../report/blocks.ts';
import {eventLine} from '../report/plan-run.ts';
import {words as confirming} from '../words/commands/confirm.ts';
import {words} from '../words/commands/plan.ts';
import {words as rolling} from '../words/report/plan-run.ts';
import {ask, terminalQuestion} from './confirm.ts';
import {holds} from './interruption.ts';
import {log} from './output.ts';
import {logProbes} from './probes.ts';

type Options = RollOptions & Steering & {readonly signal: AbortSignal; readonly brakes: Brakes};

/** Where nobody can be asked, the second signal is the confirmation. */
async function offerToKill({busyNodes, killer}: Brakes, over: AbortSignal): Promise<void> {
	const question = `${rolling.kill([...busyNodes])} ${rolling.killWarning} ${confirming.choices}`;
	const canAsk = process.stdin.isTTY && process.stderr.isTTY;
	if (!canAsk || confirming.agreement.test(await ask(question, over).catch(() => ''))) {
		log(words.killing);
		killer.abort();
	}
}

export async function runHeadless(
	cluster: Cluster,
	maintenance: Maintenance,
	proposal: Blocks,
	options: Options,
): Promise<void> {
	const {signal, brakes, policy} = options;
	const over = new AbortController();
	let isOffering = false;
	const offer = async () => {
		isOffering = true;
		await offerToKill(brakes, over.signal);
		isOffering = false;
	};

	holds.onInsisting = () => {
		if (brakes.busyNodes.size > 0 && !isOffering) {
			void offer();
		}

		return brakes.busyNodes.size > 0;
	};

	signal.addEventListener('abort', () => {
		log(brakes.busyNodes.size > 0 && rolling.lettingEnd([...brakes.busyNodes], 'Ctrl-C'));
	});
	process.on('SIGUSR2', () => {
		brakes.isLastWave = true;
		log(rolling.lastWave);
	});
	const what = rolling.drain(maintenance.plan.waves.flat().length);
	const shown = [...proposal, rolling.noWayBack, cluster.identity.mode === 'live' && words.howToStop(process.pid), ''];
	logProbes(cluster);
	await runPlan(cluster, maintenance, {
		...options,
		question: terminalQuestion(cluster, what, shown, {yes: policy?.yes, signal}),
		onEvent(event) {
			log(eventLine(event));
		},
	}).finally(() => {
		over.abort();
	});
}
