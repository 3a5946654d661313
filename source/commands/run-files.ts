// The files that `run` writes: its reports and its recording.
import {open, type FileHandle} from 'node:fs/promises';
import type {Cluster} from '../cluster/cluster.ts';
import {fileError} from '../files/text.ts';
import type {RunProgress, RunReport} from '../scenario/progress.ts';
import {storedTitle} from '../report/scenario/language.ts';

/** Opened before the run, so that a bad path costs nothing; emptied only when there is a report to write. */
async function openReport(path: string | undefined): Promise<FileHandle | undefined> {
	try {
		return path === undefined ? undefined : await open(path, 'a');
	} catch (error) {
		throw fileError('write', path ?? '', error);
	}
}

async function writeReport(file: FileHandle | undefined, make: () => Promise<string>): Promise<void> {
	if (file) {
		const text = await make();
		const stats = await file.stat();
		await (stats.isFile() && file.truncate());
		await file.appendFile(text);
		await file.close();
	}
}

/** Records the cluster, with a note as each step begins. */
async function startRecording(cluster: Cluster, path: string) {
	const {record} = await import('../recording/index.ts');
	const recorder = record(cluster, path);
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
	const [junit, markdown] = [await openReport(flags.junit), await openReport(flags.report)];
	const recording = flags.record === undefined ? undefined : await startRecording(cluster, flags.record);
	const close = async (reports: readonly RunReport[]) => {
		await writeReport(junit, async () => {
			const [{junitXml}, {suiteOf}] = await Promise.all([
				import('../report/junit.ts'),
				import('../report/scenario/suites.ts'),
			]);
			return junitXml(reports.map((report) => suiteOf(report)));
		});
		await writeReport(markdown, async () => {
			const {runMarkdown} = await import('../report/scenario/markdown.ts');
			return reports.map((report) => runMarkdown(report, cluster.identity)).join('\n');
		});
		recording?.stop();
	};

	return {onProgress: recording?.onProgress, close};
}
