import {checkLabelKey} from '../model/labels.ts';
import {defineCommand} from './command.ts';
import {hasTerminal} from './output.ts';
import {noKubeconfig, openCluster, startCluster} from './source.ts';
import {printStatus, statusFlags} from './status.ts';

export default defineCommand({
	usage: [''],
	description: 'Opens the console. With no kubeconfig at all it opens the demo; without a terminal it prints the status.',
	flags: {
		...statusFlags,
		record: {value: 'FILE', description: 'Record the cluster for "kubedrill replay"'},
		lang: {value: 'LANGUAGE', description: "The scenarios' language: en or fr (default: the locale's)"},
		scenarios: {value: 'FOLDER', description: 'Where your own scenarios are (default: ./scenarios)'},
	},
	examples: ['', '--demo', '--context prod --readonly', '--twin', '-n shop --group-by node.kubernetes.io/instance-type'],
	async run({flags, signal}) {
		const groupBy = flags.groupBy === undefined ? undefined : checkLabelKey(flags.groupBy);
		if (!hasTerminal() || flags.output !== undefined) {
			printStatus(await openCluster(flags, {signal}), flags);
			return 0;
		}

		// The lists are on their way before Ink is even read from the disk.
		const cluster = await startCluster(flags, {pace: 'real', signal});
		if (!cluster) {
			throw noKubeconfig();
		}

		const recorder = flags.record === undefined ? undefined : (await import('../cluster/recording/record.ts')).record(cluster, flags.record);
		try {
			const {openConsole} = await import('../console/index.tsx');
			const {namespace, lang: language, scenarios: folder} = flags;
			return await openConsole({cluster, signal, recorder, groupBy, namespace, language, folder});
		} finally {
			recorder?.stop();
		}
	},
});
