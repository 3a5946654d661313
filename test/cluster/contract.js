import {admissionCases} from './contract/admission.js';
import {evictionCases} from './contract/eviction.js';
import {interfaceCases} from './contract/interface.js';
import {schedulingCases} from './contract/scheduling.js';
import {workloadCases} from './contract/workloads.js';

/**
What holds for every `Cluster`, by title: `async (t, cluster) => {…}`, on node-a, node-b and node-c in three zones.
The real control plane passes the same cases, which is what makes them a test of the model.
*/
export const contract = Object.entries({
	...interfaceCases,
	...admissionCases,
	...evictionCases,
	...schedulingCases,
	...workloadCases,
});
