// Holds the model to the real control plane, and prints the figures in docs/accuracy.md.
import process from 'node:process';
import {parseArgs} from 'node:util';
import {groupBy} from '../../source/base/collections.ts';
import {startControlPlane} from '../support/control-plane/index.js';
import {controlPlaneOptions, tryDisruptions} from './disruption-trials.js';
import {featureNames} from './random-features.js';
import {
	agreementOn,
	brief,
	disruptionQuestions,
	harmCauses,
	podQuestions,
	schedulerReasons,
	upgradeQuestions,
} from './figures.js';
import {prepareForPods, tryPods} from './pod-trials.js';
import {styles, workloadKinds} from './upgrade-pools.js';
import {tryUpgrade, upgradeOptions} from './upgrade-trials.js';

const podsPerCluster = 40;
const disruptionsPerCluster = 4;

const {values: options} = parseArgs({
	options: {
		seed: {type: 'string', default: '1'},
		pods: {type: 'string', default: '4000'},
		disruptions: {type: 'string', default: '240'},
		upgrades: {type: 'string', default: '0'},
		features: {type: 'string', default: featureNames.join(',')},
		// A trial mostly waits, so several control planes share a processor well.
		parallel: {type: 'string', default: '3'},
	},
});

const features = options.features.split(',').filter(Boolean);
const stranger = features.find((name) => !featureNames.includes(name));
if (stranger) {
	throw new Error(`There is no feature ${stranger}. There are: ${featureNames.join(', ')}`);
}

async function campaign(total, perCluster, {prepare, attempt, settings = controlPlaneOptions}) {
	const seeds = Array.from({length: Math.ceil(total / perCluster)}, (_, index) => Number(options.seed) + index);
	const startedAt = Date.now();
	const results = [];
	const abandoned = [];

	async function trySeed(cluster, seed) {
		for (const {before, ...result} of await attempt(cluster, seed, perCluster, features)) {
			results.push(result);
			if (Object.values(result.agreements).includes(false)) {
				console.error(
					`${result.agreements.safe === false ? 'WRONG SAFE' : 'Disagreement'}: ${JSON.stringify(brief(result))}`,
				);
			}
		}

		console.error(`${results.length} of ${total}`);
	}

	async function work() {
		const cluster = await startControlPlane(settings);
		try {
			await prepare?.(cluster);
			for (let seed = seeds.shift(); seed !== undefined; seed = seeds.shift()) {
				await trySeed(cluster, seed).catch((error) => {
					abandoned.push(seed);
					console.error(`Seed ${seed} was abandoned: ${error.stack}`);
				});
			}

			return cluster.version;
		} finally {
			await cluster.stop();
		}
	}

	const [version] = await Promise.all(Array.from({length: Math.min(Number(options.parallel), seeds.length)}, work));
	const pace = Math.round((results.length * 60_000) / (Date.now() - startedAt));
	console.log(
		`\n${results.length} trials on ${results.length / perCluster} clusters, ${pace} a minute, Kubernetes ${version}`,
	);
	row(`clusters abandoned ${abandoned.join(' ')}`.trim(), String(abandoned.length), abandoned.length === 0);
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

function printOutcomes(results) {
	const outcomes = groupBy(results, ({kind, model, real}) => `${kind}: forecast ${model.verdict}, was ${real.verdict}`);
	for (const outcome of [...outcomes.keys()].toSorted()) {
		row(outcome, String(outcomes.get(outcome).length));
	}

	for (const verdict of ['safe', 'degraded', 'blocked']) {
		printReach(verdict, results, ({real}) => real.verdict === verdict);
	}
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
	printOutcomes(results);
	printReach('a preemption with victims', results, ({kind, hasEvicted}) => kind === 'preemption' && hasEvicted);
	for (const name of features) {
		const [drawn, mattered] = ['drawn', 'mattered'].map((list) =>
			results.filter((result) => result[list].includes(name)),
		);
		const {asked, agreed} = agreementOn(mattered, 'verdict');
		row(
			`${name} mattered, of those drawn with it; right verdict in ${agreed}/${asked}`,
			`${mattered.length}/${drawn.length}`,
			mattered.length > 0,
		);
	}

	for (const cause of harmCauses) {
		printReach(cause, results, ({causes}) => causes.includes(cause));
	}
}

if (Number(options.upgrades) > 0) {
	const attempt = async (cluster, seed) => [await tryUpgrade(cluster, seed)];
	const results = await campaign(Number(options.upgrades), 1, {attempt, settings: upgradeOptions});
	printAgreement(results, upgradeQuestions);
	const errors = results.flatMap(({error}) => error ?? []).toSorted((a, b) => a - b);
	const spread = [0, Math.floor(errors.length / 2), -1].map((index) => `${(100 * errors.at(index)).toFixed(1)}%`);
	row('the least, median and greatest error in time', spread.join(' '));
	printOutcomes(results);
	for (const name of [...styles, ...workloadKinds]) {
		printReach(name, results, ({kind, drawn}) => kind === name || drawn.includes(name));
	}

	for (const ending of ['fail', 'for ever', 'force', 'proceed']) {
		printReach(`the ending ${ending}`, results, ({real}) => real.ending === ending);
	}
}
