import {parseDuration} from '../base/duration.ts';
import {InputError} from '../base/errors.ts';
import {nodeTimeFrom} from '../report/ticket/options.ts';
import {isAmount} from '../upgrade/platforms/pace.ts';
import type {Settings} from '../upgrade/types.ts';
import {words as planning} from '../words/commands/plan.ts';
import {words as usage} from '../words/commands/usage.ts';
import {words} from '../words/report/platform-upgrade.ts';
import {acceptFileFlags} from './accept-flags.ts';
import type {FlagValues} from './command.ts';
import {drainFlags} from './flags.ts';
import {defineForm} from './forecast-form.ts';
import {selectorFlags} from './nodes.ts';
import {hasTerminal} from './output.ts';
import {ticketFlags} from './ticket.ts';

/** Every platform passes over DaemonSets, so `--ignore-daemonsets` is taken and changes nothing. */
const {timeout, deleteEmptydirData, ignoreDaemonsets, force} = drainFlags;

const flags = {
	...selectorFlags,
	platform: {value: 'NAME|FILE', description: words.flags.platform},
	maxSurge: {value: 'N', description: words.flags.maxSurge},
	maxUnavailable: {value: 'N', description: words.flags.maxUnavailable},
	timeout,
	drainTimeout: {value: 'DURATION', description: words.flags.drainTimeout},
	soak: {value: 'DURATION', description: words.flags.soak},
	to: {value: 'VERSION', description: words.flags.to},
	watch: {description: words.flags.watch},
	force,
	deleteEmptydirData,
	ignoreDaemonsets,
	accept: {value: 'WORKLOAD|CAUSE', isMultiple: true, description: planning.accept},
	...acceptFileFlags,
	...ticketFlags,
} as const;

export type UpgradeFlags = FlagValues<typeof flags>;

const longestWait = 7 * 24 * 3_600_000;

function amountFrom(flag: string, text: string | undefined) {
	if (text !== undefined && !isAmount(text)) {
		throw new InputError(words.notAnAmount(flag, text));
	}

	return text === undefined || text.endsWith('%') ? text : Number(text);
}

function waitFrom(flag: string, text: string | undefined) {
	const time = text === undefined ? undefined : parseDuration(text);
	if (time !== undefined && time > longestWait) {
		throw new InputError(words.tooLong(flag));
	}

	return time;
}

const settingsFrom = (given: UpgradeFlags): Settings => ({
	maxSurge: amountFrom('--max-surge', given.maxSurge),
	maxUnavailable: amountFrom('--max-unavailable', given.maxUnavailable),
	timeout: waitFrom('--timeout', given.timeout ?? given.drainTimeout),
	nodeTime: nodeTimeFrom(given),
	soak: waitFrom('--soak', given.soak),
	force: given.force,
});

export default defineForm({
	usage: 'forecast upgrade [-l SELECTOR] [--platform NAME] [--to VERSION]',
	example: 'forecast upgrade --platform gke --max-surge 2 --node-time 4m',
	flags,
	async run(invocation) {
		const [word] = invocation.input;
		if (word !== undefined) {
			throw new InputError(usage.unexpectedArgument(word), usage.seeHelp('kubedrill forecast'));
		}

		if (invocation.flags.watch && (invocation.flags.output === 'json' || !hasTerminal())) {
			throw new InputError(words.cannotWatch);
		}

		const settings = settingsFrom(invocation.flags);
		const {answerUpgrade} = await import('./forecast-upgrade-run.ts');
		return answerUpgrade(invocation.flags, settings, invocation.signal);
	},
});
