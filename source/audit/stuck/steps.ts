// What to do about a holdup that no simulated change can cure, since it lies outside the model.
import {join} from 'shlex';
import type {Pod} from '../../api/records.ts';
import {message, type Message} from '../../base/message.ts';
import type {Identity} from '../../cluster/cluster.ts';
import type {Offer} from '../../forecast/types.ts';

/** `proven` if a forecast has shown that the drain then gets past the pod. */
export type Step = Offer & {readonly proven: boolean};

export const advice = <Title>(title: Title, commands: readonly string[] = [], costs: readonly Message[] = []) => ({
	title,
	commands,
	patches: [],
	costs,
	revertedBy: [],
	proven: false,
});

export function stepsFor({flags = []}: Identity) {
	const run = (program: string, ...words: string[]) => join([program, ...words, ...flags]);
	const onPod = ({name, namespace}: Pod, verb: string, ...rest: string[]) =>
		run('kubectl', verb, `pod/${name}`, '-n', namespace, ...rest);
	return {
		wait: () => [advice(message('step-wait'))],
		spare: (pod: Pod) => [advice(message('step-spare', pod.key))],
		recount: (budget: string) => [advice(message('step-recount', budget))],
		mend(pod: Pod) {
			const container = pod.fault?.container ?? pod.spec.containers[0]?.name ?? '';
			const hasRun = pod.restarts > 0 || pod.fault?.isStopped === true;
			const logs = onPod(pod, 'logs', '-c', container, ...(pod.fault?.isStopped ? [] : ['--previous']));
			return [advice(message('step-mend', pod.key), [hasRun ? logs : onPod(pod, 'describe')])];
		},
		revive(node: string) {
			const taint = run('kubectl', 'taint', 'node', node, 'node.kubernetes.io/out-of-service=nodeshutdown:NoExecute');
			return [
				advice(message('step-revive', node), [run('kubectl', 'describe', 'node', node)]),
				advice(message('step-out-of-service', node), [taint], [message('cost-out-of-service')]),
			];
		},
		finalize(pod: Pod, finalizer: string) {
			const path = `/metadata/finalizers/${pod.finalizers?.indexOf(finalizer)}`;
			const patch = JSON.stringify([
				{op: 'test', path, value: finalizer},
				{op: 'remove', path},
			]);
			const removal = onPod(pod, 'patch', '--type=json', '-p', patch);
			return [
				advice(message('step-finalizer-owner', finalizer)),
				advice(message('step-finalizer-remove', finalizer), [removal], [message('cost-finalizer')]),
			];
		},
		inspect: (pod: Pod) => [advice(message('step-kubelet', pod.node ?? ''), [onPod(pod, 'describe')])],
		askWebhook: ({node = ''}: Pod) => [
			advice(message('step-webhook'), [
				run('kubectl', 'drain', node, '--ignore-daemonsets', '--dry-run=server', '--timeout=10s'),
			]),
		],
		drain: (node: string, waivers: readonly string[]) => [
			advice(
				message('step-drain', node),
				[run('kubedrill', 'drain', node, '--ignore-daemonsets', ...waivers)],
				waivers.map((flag) => message(flag === '--force' ? 'cost-force' : 'cost-local-data')),
			),
		],
	};
}

export type Steps = ReturnType<typeof stepsFor>;
