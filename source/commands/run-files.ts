// The files that `run` writes: its reports and its recording.
import {say} from '../words/say.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {RunProgress, RunReport} from '../scenario/progress.ts';
import {storedTitle} from '../report/scenario/language.ts';
import {checkWritable, saveText} from './report.ts';

/** Records the cluster, with a note as each step begins. */
async function startRecording(cluster: Cluster, path: string) {
	const {record} = await import('../recording/index.ts');
	const recorder = record(cluster, path, (text) => say(text, 'en'));
	let noted: string | undefined;
	return {
		stop: recorder.stop,
		onProgress({id, steps, current}: RunProgress) {
			const step = steps[current];
			if (step?.result === 'running' && noted !== `${id} ${current}`) {
				noted = `${id} ${current}`;
				recorder.note({verb: 'step', subject: storedTitle(step.title), detail: step.say});
			}
		},
	};
}

export async function openRunFiles(cluster: Cluster, flags: Partial<Record<'junit' | 'report' | 'record', string>>) {
	await checkWritable(flags.junit, flags.report);
	const recording = flags.record === undefined ? undefined : await startRecording(cluster, flags.record);
	const close = async (reports: readonly RunReport[]) => {
		recording?.stop();
		if (flags.junit !== undefined) {
			const {junitReport} = await import('../report/scenario/junit.ts');
			await saveText(flags.junit, () => junitReport(reports));
		}

		if (flags.report !== undefined) {
			const {runMarkdown} = await import('../report/scenario/markdown.ts');
			await saveText(flags.report, () => reports.map((report) => runMarkdown(report, cluster.identity)).join('\n'));
		}
	};

	return {onProgress: recording?.onProgress, close};
}
