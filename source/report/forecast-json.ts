import {pick, uniq} from 'es-toolkit';
import type {Audit} from '../audit/audit.ts';
import type {Assessed, Finding} from '../audit/findings.ts';
import {downByWave} from '../plan/harm.ts';
import type {Plan} from '../plan/plan.ts';
import type {Forecast, Offer, Risk} from '../forecast/types.ts';

export const fixJson = (fix: Offer) => pick(fix, ['title', 'commands', 'patches', 'costs', 'revertedBy']);

function riskJson({verdict, cause, workload, pods, budgets, text}: Risk) {
	return {verdict, cause, workload: workload || undefined, pods, budgets, text};
}

export function forecastJson({verdict, pods, workloads, risks, unknown, notes, seconds, times}: Forecast) {
	return {verdict, reasons: risks.map(riskJson), pods, workloads, unknown, notes, seconds, times};
}

const placeJson = ({name, verdict, risks}: Assessed) => ({name, verdict, causes: uniq(risks.map(({cause}) => cause))});

export const findingJson = ({workload, fixes, ...finding}: Finding) => ({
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

export const planJson = (plan: Plan) => ({
	...pick(plan, ['waves', 'blocked', 'accepted', 'warnings', 'seconds']),
	down: downByWave(plan).map(({workload, wave, seconds, staysDown = false}) => ({
		workload,
		wave,
		seconds: seconds ?? null,
		staysDown,
	})),
	suggestion: plan.suggestion ? pick(plan.suggestion, ['command', 'placed', 'accepted']) : null,
});
