import {isTerminating} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {isBeingDrained} from '../../audit/stuck/cordon.ts';
import {unique} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {explain} from '../../placement/explain.ts';
import {explanationBlocks} from '../../report/why.ts';
import {words} from '../../words/report/why.ts';
import {openDocument} from '../components/document.tsx';
import {pendingPods} from '../looks/pending.ts';
import type {Scene} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';
import {pendingListing, podsOnNode} from '../tables/pods.ts';
import {ListView} from '../tables/view.tsx';
import {drawn} from '../text/draw.ts';
import {bad, bold, faint} from '../text/theme.ts';
import {openNodeWhy} from './node.ts';

/** Past this many nodes, the answer is not worked out again at every change in the cluster. */
const mostNodesFollowed = 100;

function openExplanation(session: Session, opened: Pod): void {
	const {version} = session.cluster.identity;
	const linesFor = memoize((_: Record<string, unknown>) => {
		const {state} = session.tab.shown;
		const [first, ...rest] = explanationBlocks(explain(state, state.get('Pod', opened.key) ?? opened, {version}));
		return [bold(first), ...drawn(rest)];
	});
	const podIn = ({state}: Scene) => state.get('Pod', opened.key);
	openDocument(session, {
		name: 'why',
		title: words.title(opened.key),
		target: (scene) => ({pod: podIn(scene), workload: opened.workload}),
		parts(scene) {
			const pod = podIn(scene);
			const isFollowed = scene.state.count('Node') <= mostNodesFollowed;
			return pod ? [...linesFor(isFollowed ? scene : pod), !isFollowed && faint(words.asItWas)] : [bad(words.deleted)];
		},
	});
}

/** For the pod under the cursor, a node that is being drained or, failing those, for the pods that wait. */
export async function openWhy(session: Session): Promise<void> {
	const scene = session.scene();
	const {pod, node, workload} = session.target;
	const isHeld = pod && (scene.blocked.has(pod.uid) || isTerminating(pod));
	const host = pod ? isHeld && scene.state.get('Node', pod.node ?? '') : node;
	if (host && isBeingDrained(host)) {
		await openNodeWhy(session, host);
		return;
	}

	const ofWorkload = scene.state.podsOf(workload ?? '');
	const pending = pendingPods(scene);
	const chosen = pod ?? ofWorkload.find(({node}) => node === undefined) ?? ofWorkload[0];
	const only = chosen ?? (unique(pending.map((pod) => pod.workload)).length === 1 ? pending[0] : undefined);
	if (only) {
		openExplanation(session, only);
		return;
	}

	const listing = pending.length === 0 && node ? podsOnNode(node.name) : pendingListing;
	const choose = (pod: Pod) => {
		openExplanation(session, pod);
	};

	session.open(new ListView({...listing, title: words.whichPod(listing.title), choose}));
}
