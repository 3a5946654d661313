// Rules that arrive after the pods have started, and what the API server makes of a pod under them.
import {pod} from '../support/manifests.js';

export const hardened = {
	runAsNonRoot: true,
	allowPrivilegeEscalation: false,
	capabilities: {drop: ['ALL']},
	seccompProfile: {type: 'RuntimeDefault'},
};

const enforce = 'pod-security.kubernetes.io/enforce';

/** Resolves to the message with which a dry run of such a pod is refused, if it is. */
export async function refusalOf(cluster, {metadata, spec}) {
	try {
		const trial = {metadata: {...metadata, name: 'dry-run'}, spec};
		await cluster.request('POST', '/api/v1/namespaces/default/pods?dryRun=All', trial);
	} catch (error) {
		if (error.status !== 403 && !error.message.includes('failed calling webhook')) {
			throw error;
		}

		return error.message;
	}
}

export const setPodSecurity = (cluster, level) =>
	cluster.patch('Namespace', 'default', {metadata: {labels: {[enforce]: level}}});

/** The server's admission reads caches, so each rule is awaited until it is seen to act. */
export async function tighten(cluster, webhook, {hook, level, deletedAccount}) {
	const untilRefused = (options, words) =>
		cluster.waitFor(async () => {
			const refusal = await refusalOf(cluster, pod('probe', options));
			return refusal?.includes(words);
		}, `a refusal that says ${words}`);

	if (level) {
		await setPodSecurity(cluster, level);
		await untilRefused({hostNetwork: true}, 'PodSecurity');
	}

	if (hook) {
		await webhook.register(hook);
		await cluster.waitFor(async () => {
			await refusalOf(cluster, pod('probe', {containers: [{name: 'main', image: 'pause', securityContext: hardened}]}));
			return webhook.calls.all > 0;
		}, 'the webhook to be called');
	}

	if (deletedAccount) {
		await cluster.remove('ServiceAccount', deletedAccount);
		await untilRefused({serviceAccountName: deletedAccount}, 'service account');
	}
}
