// Holds the model to the real control plane, and prints the figures in docs/accuracy.md.
import process from 'node:process';
import {parseArgs} from 'node:util';
import {groupBy} from '../../source/base/collections.ts';
import {startControlPlane} from '../support/control-plane/index.js';
import {controlPlaneOptions, tryDisruptions} from './disruption-trials.js';
import {agreementOn, brief, disruptionQuestions, harmCauses, podQuestions, schedulerReasons} from './figures.js';
import {prepareForPods, tryPods} from './pod-trials.js';

const podsPerCluster = 40;
const disruptionsPerCluster = 4;

const {values: options} = parseArgs({
	options: {
		seed: {type: 'string', default: '1'},
		pods: {type: 'string', default: '4000'},
		disruptions: {type: 'string', default: '240'},
	},
});

async function campaign(total, perCluster, {prepare, attempt}) {
	const cluster = await startControlPlane(controlPlaneOptions);
	const results = [];
	try {
		await prepare?.(cluster);
		for (let seed = Number(options.seed); results.length < total; seed++) {
			for (const {before, ...result} of await attempt(cluster, seed, perCluster)) {
				results.push(result);
				if (Object.values(result.agreements).includes(false)) {
					console.error(`Disagreement: ${JSON.stringify(brief(result))}`);
				}
			}

			console.error(`${results.length} of ${total}`);
		}
	} finally {
		await cluster.stop();
	}

	console.log(`\n${results.length} trials on ${results.length / perCluster} clusters, Kubernetes ${cluster.version}`);
	return results;
}

function row(title, figure, isMet = true) {
	console.log(`${figure.padStart(22)}  ${title}${isMet ? '' : '  FAILED'}`);
	process.exitCode ||= isMet ? 0 : 1;
}

function printAgreement(results, questions) {
	for (const [question, title, least] of questions) {
		const {asked, agreed} = agreementOn(results, question);
		row(title, `${agreed}/${asked} (${((100 * agreed) / asked).toFixed(1)}%)`, agreed / asked >= least);
	}
}

/** A rule that no trial reached has not been tested, however well the rest agree. */
function printReach(title, results, isReached) {
	const count = results.filter((result) => isReached(result)).length;
	row(`reached: ${title}`, String(count), count > 0);
}

if (Number(options.pods) > 0) {
	const results = await campaign(Number(options.pods), podsPerCluster, {prepare: prepareForPods, attempt: tryPods});
	printAgreement(results, podQuestions);
	for (const reason of schedulerReasons) {
		printReach(reason.source, results, ({real}) => reason.test(real.message));
	}

	printReach('a nominated pod in the way', results, ({model}) => model.isCrowdedByNominee);
}

if (Number(options.disruptions) > 0) {
	const results = await campaign(Number(options.disruptions), disruptionsPerCluster, {attempt: tryDisruptions});
	printAgreement(results, disruptionQuestions);
	const outcomes = groupBy(results, ({kind, model, real}) => `${kind}: forecast ${model.verdict}, was ${real.verdict}`);
	for (const outcome of [...outcomes.keys()].toSorted()) {
		row(outcome, String(outcomes.get(outcome).length));
	}

	for (const verdict of ['safe', 'degraded', 'blocked']) {
		printReach(verdict, results, ({real}) => real.verdict === verdict);
	}

	printReach('a preemption with victims', results, ({kind, hasEvicted}) => kind === 'preemption' && hasEvicted);
	for (const cause of harmCauses) {
		printReach(cause, results, ({causes}) => causes.includes(cause));
	}
}
