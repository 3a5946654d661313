import type {Audit} from '../audit/audit.ts';
import type {Assessed, Finding} from '../audit/findings.ts';
import type {Plan} from '../plan/plan.ts';
import type {Fix, Forecast} from '../forecast/types.ts';

export const fixJson = ({title, commands}: Pick<Fix, 'title' | 'commands'>) => ({title, commands});

export const forecastJson = ({verdict, pods, workloads, risks, unknown, notes, seconds}: Forecast) => ({
	verdict,
	reasons: risks.map(({verdict, cause, workload, pods, budgets, text}) => ({
		verdict,
		cause,
		workload: workload || undefined,
		pods,
		budgets,
		text,
	})),
	pods,
	workloads,
	unknown,
	notes,
	seconds,
});

const placeJson = ({name, verdict, risks}: Assessed) => ({
	name,
	verdict,
	causes: [...new Set(risks.map(({cause}) => cause))],
});

const findingJson = ({workload, fixes, ...finding}: Finding) => ({
	...finding,
	workload: workload || undefined,
	fixes: fixes?.map((fix) => fixJson(fix)),
});

export const auditJson = ({verdict, nodes, zones, findings}: Audit) => ({
	verdict,
	nodes: nodes.map((node) => placeJson(node)),
	zones: zones.map((zone) => placeJson(zone)),
	findings: findings.map((finding) => findingJson(finding)),
});

export const planJson = ({waves, blocked, accepted, warnings, seconds}: Plan) => ({
	waves,
	blocked,
	accepted,
	warnings,
	seconds,
});
