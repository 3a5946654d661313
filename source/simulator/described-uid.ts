import {createHash} from 'node:crypto';
import type {Node} from '../api/records.ts';

/** The same whenever this node's manifest is read, so that a plan saved from it finds the node again. */
export function uidOfDescribed({name, labels, allocatable}: Node): string {
	const digest = createHash('sha256')
		.update(JSON.stringify([name, labels, allocatable]))
		.digest('hex');
	// It has the shape of the simulator's others, by which `asApplied` knows an object that was given as a manifest.
	return digest.replace(/^(.{8})(.{4})(.{3}).*/, '$1-$2-4000-8$3-000000000000');
}
