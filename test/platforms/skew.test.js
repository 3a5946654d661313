import test from 'ava';
import {InputError} from '../../source/base/errors.ts';
import {parseTarget, skewOf} from '../../source/upgrade/platforms/skew.ts';
import {node} from '../support/manifests.js';
import {sceneOf} from '../support/scene.js';

/** A kubelet's version that ends in `!` is on a node that the upgrade leaves out. */
function check(server, kubelets, to) {
	const versions = kubelets.split(' ');
	const {state} = sceneOf(versions.map((each, index) => node(`n${index}`, {version: each.replaceAll(/[!?]/g, '')})));
	const chosen = state.nodes().filter(({name}) => !versions[name.slice(1)].endsWith('!'));
	const {risks, notes} = skewOf(state, chosen, parseTarget(to), server);
	return [...risks.map(({verdict, text}) => `${verdict} ${text.code}`), ...notes.map(({code}) => code)];
}

const first = 'skew-control-plane-first';

for (const [title, given, expected] of [
	['the next minor', ['v1.33.9', 'v1.33.7-eks-1a2b', '1.34'], [first]],
	['nodes that catch up by three minors', ['v1.34.2', 'v1.31.7', 'v1.34.2-gke.100'], []],
	['a newer patch', ['v1.34.2', 'v1.34.1+k3s1', '1.34.5'], []],
	['a skipped minor', ['v1.33.9', 'v1.33.7', '1.35'], ['blocked skew-skips-minor']],
	['a downgrade', ['v1.34.2', 'v1.34.1', '1.33'], ['blocked skew-downgrade']],
	['a kubelet left three behind', ['v1.33.9', 'v1.33.7 v1.31.1!', '1.34'], [first]],
	['a kubelet left four behind', ['v1.33.9', 'v1.33.7 v1.30.1!', '1.34'], ['blocked skew-too-old', first]],
	['one four behind until its turn', ['v1.33.9', 'v1.30.1', '1.34'], ['blocked skew-too-old', first]],
	[
		'an old kubelet left three behind',
		['v1.26.9', 'v1.26.1 v1.24.1!', '1.27'],
		['blocked skew-too-old', first, 'skew-removed-apis'],
	],
	['a target that is itself too old', ['v1.35.1', 'v1.30.1', '1.31'], ['blocked skew-too-old']],
	['a kubelet that is already too new', ['v1.33.9', 'v1.32.1 v1.34.1!', '1.33'], ['skew-newer']],
	['nodes that are there already', ['v1.34.2', 'v1.34.1 v1.33.1', '1.34'], ['skew-already']],
	['a dump, which goes by its newest kubelet', ['v1.32.1', 'v1.32.1 v1.33.1', '1.34'], ['skew-inferred', first]],
	['a node with no version', ['v1.34.2', 'v1.33.1 ?', '1.34'], ['skew-unstated']],
	['no version at all', ['', '?', '1.34'], ['unknown skew-unseen']],
]) {
	test(`version skew with ${title}`, (t) => {
		t.deepEqual(check(...given), expected);
	});
}

test('only a Kubernetes version is a target', (t) => {
	t.deepEqual(parseTarget('v1.35.2-gke.100'), {text: '1.35.2', minor: 35});
	for (const text of ['', '35', '1', '1.x', 'latest', '4.17', '1.35.2.1']) {
		t.throws(() => parseTarget(text), {instanceOf: InputError});
	}
});
