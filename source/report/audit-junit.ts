// A case's name is how CI follows it from run to run, so it is the same in every language and after every rollout.
import {lastingIdOf} from '../audit/gate/identity.ts';
import {isFailing, type Gated, type GatedFinding} from '../audit/gate/index.ts';
import {groupBy} from '../base/collections.ts';
import {compareText} from '../base/text.ts';
import {common} from '../words/report/common.ts';
import {words} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import {acceptedText} from './accepted.ts';
import {findingDetails} from './audit.ts';
import {item} from './blocks.ts';
import {standingText} from './gate.ts';
import {junitXml, type TestCase} from './junit.ts';
import {textLines} from './text.ts';

/** No namespace can be named so. */
const clusterSuite = '(cluster)';

function linesOf(finding: GatedFinding): string[] {
	const {verdict, text, cause} = finding;
	const title = words.labelled(common.verdicts[verdict], acceptedText({text, cause}));
	return isFailing(finding) ? textLines([item(title, findingDetails(finding))]) : [`${title} ${standingText(finding)}`];
}

/** What is known or accepted is skipped, so that it neither fails nor looks healthy. */
function caseOf(name: string, all: readonly GatedFinding[]): TestCase {
	const findings = all.filter(({verdict}) => verdict !== 'safe');
	const excused = findings.length > 0 ? 'skipped' : 'passed';
	const result = findings.some((finding) => isFailing(finding)) ? 'failed' : excused;
	return {name, result, message: findings.flatMap((finding) => linesOf(finding)).join('\n')};
}

/** A case for each workload, and for each other cause that was found. `suiteOf` names a workload's team. */
export function auditJunit(gated: Gated, workloads: readonly string[], suiteOf: (workload: string) => string): string {
	const nodes = new Set(gated.nodes.map(({name}) => name));
	const nameOf = ({workload, cause, budgets}: GatedFinding) =>
		lastingIdOf(workload, nodes) || [cause, ...budgets].join(' ');
	const findings = groupBy(gated.findings, (finding) => nameOf(finding));
	const suites = new Map([
		...workloads.map((workload) => [lastingIdOf(workload, nodes), suiteOf(workload)] as const),
		...gated.findings.map((each) => [nameOf(each), each.workload ? suiteOf(each.workload) : clusterSuite] as const),
	]);
	const names = [...suites.keys()].toSorted(compareText);
	const output = gated.lapses?.map(({text}) => say(text)) ?? [];
	return junitXml([
		...[...groupBy(names, (name) => suites.get(name)!)].map(([suite, own]) => ({
			name: suite,
			cases: own.map((name) => caseOf(name, findings.get(name) ?? [])),
		})),
		...(output.length > 0 ? [{name: '(accept file)', cases: [], output}] : []),
	]);
}
