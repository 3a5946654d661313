import {groundsFor} from '../audit/gate/acceptances.ts';
import {isWaivedBy} from '../forecast/causes.ts';
import {baseOf} from '../forecast/rehearse.ts';
import {acceptedFor, isAcceptedBy} from '../plan/accept.ts';
import {section} from '../report/blocks.ts';
import {fixJson} from '../report/forecast-json.ts';
import {fixBlocks, headingBlocks} from '../report/forecast.ts';
import {suggestionBlocks, upgradeBlocks, upgradeJson, upgradeTitle} from '../report/platform-upgrade.ts';
import {fixesFor} from '../upgrade/fixes.ts';
import {forecastUpgrade} from '../upgrade/forecast.ts';
import {parseTarget} from '../upgrade/platforms/skew.ts';
import {poolsToUpgrade} from '../upgrade/pools.ts';
import type {Settings} from '../upgrade/types.ts';
import {words} from '../words/report/platform-upgrade.ts';
import {readAcceptFiles} from './accept-flags.ts';
import type {FlagValues} from './command.ts';
import type {outputFlags, sourceFlags} from './flags.ts';
import type {UpgradeFlags} from './forecast-upgrade.ts';
import {choosePool} from './nodes.ts';
import {print, printResult} from './output.ts';
import {loadPlatform} from './platform-files.ts';
import {withProgress} from './progress.ts';
import {openCluster} from './source.ts';
import {openTicket} from './ticket.ts';

type Flags = UpgradeFlags & FlagValues<typeof sourceFlags & typeof outputFlags>;

export async function answerUpgrade(flags: Flags, settings: Settings, signal: AbortSignal): Promise<number> {
	const to = flags.to === undefined ? undefined : parseTarget(flags.to);
	const choose = flags.selector === undefined ? undefined : choosePool([], flags.selector);
	const platform = flags.platform === undefined ? undefined : await loadPlatform(flags.platform);
	const entries = await readAcceptFiles(flags.acceptFile);
	const ticket = await openTicket(flags);
	const cluster = await openCluster(flags, {signal});
	const base = await baseOf(cluster, signal);
	const {present} = base;
	const nodes = choose?.(present).map((name) => present.get('Node', name)!) ?? present.nodes();
	const pools = await poolsToUpgrade(present, nodes, platform);
	const {accept, allowed, warnings} = acceptedFor(
		present,
		flags.accept.flatMap((list) => list.split(',')),
		entries,
	);
	const options = {signal, settings, to, isExcused: isWaivedBy(flags), isAccepted: isAcceptedBy(accept)};
	const played = await withProgress(async (onProgress) => forecastUpgrade(base, pools, {...options, onProgress}));
	const forecast = {
		...played.forecast,
		notes: [...warnings, ...played.forecast.notes],
		excused: played.forecast.excused.map((risk) => ({...risk, ...groundsFor(allowed, risk)})),
	};
	const answer = [...headingBlocks(upgradeTitle(forecast), cluster), ...upgradeBlocks(forecast)] as const;
	if (flags.output !== 'json') {
		// The search and the proofs take longer than the forecast, which need not wait for them.
		print(answer);
	}

	const suggestion = await withProgress(played.suggest);
	const fixes = await withProgress(async (onProgress) =>
		fixesFor(base, forecast.rolls, [...forecast.risks, ...forecast.beyond], {...options, onProgress}),
	);
	const advice = [...suggestionBlocks(forecast, suggestion), section(words.confirmed, fixBlocks(fixes))];
	const json = {
		...upgradeJson(forecast, suggestion),
		fixes: fixes.map((fix) => fixJson(fix)),
		basis: cluster.identity.basis,
	};
	printResult(flags.output, json, () => advice);
	await ticket?.saveUpgrade(cluster, forecast, [...answer, ...advice]);
	if (flags.watch) {
		const {openConsole} = await import('../console/index.tsx');
		await openConsole({cluster, signal, upgrade: forecast});
	}

	return forecast.verdict === 'safe' ? 0 : 1;
}
