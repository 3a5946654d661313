// The files that `run` writes: its reports and its recording.
import type {Cluster} from '../cluster/cluster.ts';
import {saveReport, saveText} from '../report/save.ts';
import type {RunProgress, RunReport} from '../scenario/progress.ts';
import {narrateTo} from '../report/narration.ts';
import {storedTitle} from '../report/scenario/language.ts';
import {recordProbes} from './probes.ts';
import {checkWritable} from './report.ts';
import {startRecording} from './source.ts';

export async function openRunFiles(cluster: Cluster, flags: Partial<Record<'junit' | 'report' | 'record', string>>) {
	await checkWritable(flags.junit, flags.report);
	const recorder = flags.record === undefined ? undefined : await startRecording(cluster, flags.record);
	recordProbes(cluster, recorder);
	let noted: string | undefined;
	const narrate = recorder && narrateTo(recorder);
	const noteStep = (progress: RunProgress) => {
		const {id, steps, current} = progress;
		narrate?.(progress);
		const step = steps[current];
		if (recorder && step?.result === 'running' && noted !== `${id} ${current}`) {
			noted = `${id} ${current}`;
			recorder.note({verb: 'step', subject: storedTitle(step.title), detail: step.say});
		}
	};

	const close = async (reports: readonly RunReport[]) => {
		recorder?.stop();
		await saveText(flags.junit, async () => {
			const {junitReport} = await import('../report/scenario/junit.ts');
			return junitReport(reports);
		});
		if (flags.report !== undefined) {
			const {runDocument} = await import('../report/scenario/document.ts');
			await saveReport(
				flags.report,
				reports.map((report) => runDocument(report, cluster.identity)),
			);
		}
	};

	return {onProgress: noteStep, close};
}
