import {baseOf} from '../../source/forecast/rehearse.ts';
import {forecastUpgrade} from '../../source/upgrade/forecast.ts';
import {builtInPlatforms} from '../../source/upgrade/platforms/built-in.ts';
import {poolsToUpgrade} from '../../source/upgrade/pools.ts';
import {clusterOf, nodes} from '../forecast/_cluster.js';
import {budget, deployment} from '../support/manifests.js';

export const minutes = 60_000;

const platforms = await builtInPlatforms();
export const platformNames = platforms.map(({name}) => name);
export const platformNamed = (wanted) => platforms.find(({name}) => name === wanted);

/** `platform` is a name, or a whole one. Without it, the nodes must show theirs. */
export async function upgrade(cluster, platform, settings = {}, options = {}) {
	const base = await baseOf(cluster);
	const chosen = typeof platform === 'string' ? platformNamed(platform) : platform;
	const pools = await poolsToUpgrade(base.present, base.present.nodes(), chosen);
	const {forecast, suggest} = await forecastUpgrade(base, pools, {settings, ...options});
	return {...forecast, suggest, base};
}

export const causesOf = ({risks}) => risks.map(({cause}) => cause);
export const notesOf = ({notes}) => notes.map(({code}) => code);
export const stepsOf = ({steps}, wanted) => steps.filter(({what}) => what === wanted);
export const nodesOf = (forecast, what) => stepsOf(forecast, what).flatMap((step) => step.nodes);

export const guarded = (name, options) => [
	deployment(name, {replicas: 3, ...options}),
	budget(name, {maxUnavailable: 1}),
];

export const shutBudget = async () =>
	clusterOf(nodes('a1 a2 a3'), [deployment('web', {replicas: 3}), budget('web', {maxUnavailable: 0})]);

/** Two pods fill each node. */
export const fullPool = async () => clusterOf(nodes('a1 a2 a3'), guarded('web', {replicas: 6, cpu: 2}));
