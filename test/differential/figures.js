/** Of the results that a question applies to, those on which the model and the control plane agree and disagree. */
export function agreementOn(results, question) {
	const asked = results.filter(({agreements}) => agreements[question] !== undefined);
	const misses = asked.filter(({agreements}) => !agreements[question]);
	return {asked: asked.length, agreed: asked.length - misses.length, misses: misses.map((miss) => brief(miss))};
}

/** What is worth reading of a result: not the whole cluster. */
export const brief = ({seed, pod, index, action, drawn, mattered, causes, agreements, real, model, files}) => ({
	seed,
	trial: pod?.key ?? index,
	action,
	drawn,
	mattered,
	causes,
	agreements,
	real,
	model,
	files,
});

/** Each question about a pod, and the share of answers that must agree. */
export const podQuestions = [
	['fit', 'Whether the pod fits', 1],
	['amongFits', "The scheduler's node is among those that fit", 1],
	['sentence', 'The "0/N nodes" sentence', 1],
	['wholeMessage', 'The whole message, with its part on preemption', 1],
	['victims', 'The node and victims of a preemption', 1],
	['topScore', "The scheduler's node has the top score, where there is a choice", 0.9],
];

export const disruptionQuestions = [
	['safe', 'A forecast of safe was right', 1],
	['counts', 'The blocked and ready counts', 0.98],
	['verdict', 'The verdict, unless it is unknown', 0.95],
	['definite', 'The verdict was not unknown', 0.95 + Number.EPSILON],
];

export const upgradeQuestions = [
	['safe', 'A forecast of safe was right', 1],
	['verdict', 'The verdict, unless it is unknown', 1],
	['definite', 'The verdict was not unknown', 0.85],
	['time', 'The time, within 25%', 1],
];

/** A fragment of the real scheduler's message for each rule that the random pods must trip. */
export const schedulerReasons = [
	/scheduling gates/v,
	/were unschedulable/v,
	/untolerated taint/v,
	/Pod's node affinity\/selector/v,
	/terms conflict/v,
	/free ports/v,
	/Too many pods/v,
	/Insufficient cpu/v,
	/Insufficient memory/v,
	/Insufficient ephemeral-storage/v,
	/Insufficient example.com\/gpu/v,
	/no available disk/v,
	/ReadWriteOncePod/v,
	/max volume count/v,
	/PersistentVolume's node affinity|volume node affinity/v,
	/volume zone/v,
	/unbound immediate/v,
	/is being deleted/v,
	/" not found/v,
	/non-existent persistentvolume/v,
	/spread constraints[,.]/v,
	/missing required label/v,
	/match pod affinity rules/v,
	/match pod anti-affinity rules/v,
	/existing pods anti-affinity/v,
	/preemptionPolicy=Never/v,
];

/** The harms that the random disruptions must bring about. */
export const harmCauses = [
	'closed-budget',
	'overlapping-budgets',
	'unready-pods',
	'no-controller',
	'pinned-volume',
	'placement-rules',
	'no-room',
	'single-replica',
	'broken-budget',
];
