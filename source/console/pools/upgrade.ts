import {InputError} from '../../base/errors.ts';
import {isWaivedBy} from '../../forecast/causes.ts';
import {baseOf, type Base} from '../../forecast/rehearse.ts';
import {suggestionBlocks, upgradeBlocks, upgradeTitle} from '../../report/platform-upgrade.ts';
import {forecastUpgrade} from '../../upgrade/forecast.ts';
import {builtInPlatforms} from '../../upgrade/platforms/built-in.ts';
import {isAmount} from '../../upgrade/platforms/pace.ts';
import type {Pool} from '../../upgrade/platforms/recognise.ts';
import {poolsToUpgrade} from '../../upgrade/pools.ts';
import type {Settings} from '../../upgrade/types.ts';
import {words} from '../../words/console/pools.ts';
import {common} from '../../words/report/common.ts';
import {words as upgradeWords} from '../../words/report/platform-upgrade.ts';
import {askForm} from '../shell/form.ts';
import type {Session} from '../shell/session.ts';
import {drawn} from '../text/draw.ts';
import {verdictMark} from '../text/theme.ts';
import {watchUpgrade} from './watch.ts';

function amountRow(label: string) {
	const check = (text: string) => {
		if (text !== '' && !isAmount(text)) {
			throw new InputError(upgradeWords.notAnAmount(label, text));
		}
	};

	return {label, hint: words.platformsOwn, check};
}

async function show(session: Session, base: Base, pools: readonly Pool[], settings: Settings): Promise<void> {
	const isExcused = isWaivedBy(session.settings.drain);
	const found = await session.tasks.start(words.upgrading, async ({signal, onProgress}) => {
		const {forecast, suggest} = await forecastUpgrade(base, pools, {settings, isExcused, signal, onProgress});
		return {forecast, suggestion: await suggest(onProgress)};
	});
	if (!found) {
		return;
	}

	const {forecast, suggestion} = found;
	const [summary, stop, ...details] = upgradeBlocks(forecast);
	const isOther = suggestion?.isCurrent === false;
	const answer = await session.ask({
		title: upgradeTitle(forecast),
		colour: verdictMark(forecast.verdict).colour,
		lines: drawn([summary, stop, ...suggestionBlocks(forecast, suggestion), ...details]),
		choices: [
			...(session.tasks.changing ? [] : [{key: 'enter', label: words.watch}]),
			...(isOther ? [{key: 's', label: words.trySuggested}] : []),
		],
		escape: common.close,
	});
	if (answer === 'enter') {
		await watchUpgrade(session, forecast);
	} else if (answer === 's' && suggestion) {
		const {maxSurge, maxUnavailable, timeout} = suggestion;
		await show(session, base, pools, {maxSurge, maxUnavailable, timeout});
	}
}

/** Forecasts the upgrade of the marked nodes, or else of those on the map. */
export async function openUpgrade(session: Session): Promise<void> {
	const {cluster, marked, filter} = session;
	const platforms = await builtInPlatforms();
	const names = platforms.map(({name}) => name).join(', ');
	const platformNamed = (text: string) => {
		const platform = platforms.find(({name}) => name === text.toLowerCase());
		if (text !== '' && !platform) {
			throw new InputError(words.noSuchPlatform(text, names));
		}

		return platform;
	};

	await cluster.loaded();
	const nodes =
		marked.size > 0 ? cluster.state.nodes().filter(({name}) => marked.has(name)) : filter.nodes(cluster.state);
	const wanted = await askForm(session, {
		title: words.upgrade(nodes.length),
		rows: {
			platform: {label: words.rows.platform, hint: words.asRecognised(names), check: platformNamed},
			maxSurge: amountRow(words.rows.maxSurge),
			maxUnavailable: amountRow(words.rows.maxUnavailable),
		},
		build: ({platform, maxSurge, maxUnavailable}) => ({
			platform: platformNamed(platform),
			settings: {maxSurge: maxSurge || undefined, maxUnavailable: maxUnavailable || undefined},
		}),
	});
	if (wanted) {
		const base = await baseOf(cluster);
		const present = nodes.flatMap(({name}) => base.present.get('Node', name) ?? []);
		await show(session, base, await poolsToUpgrade(base.present, present, wanted.platform), wanted.settings);
	}
}
