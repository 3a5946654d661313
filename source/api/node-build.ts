// What a node runs, and whether that is what an upgrade is after.
import type {Node} from './records.ts';

const fields = {kubelet: 'kubeletVersion', os: 'osImage', kernel: 'kernelVersion'} as const;

export type Part = keyof typeof fields;
export type Build = Readonly<Partial<Record<Part, string>>>;

/** The build that some nodes are to reach. Those that join after `since` may stand in for those that go. */
export type Upgrade = {readonly until: Build; readonly nodes: readonly string[]; readonly since: number};

export const partsOf = (build: Build) =>
	(Object.keys(fields) as Part[]).flatMap((part) => (build[part] === undefined ? [] : {part, wanted: build[part]}));

const plain = (text: string) => text.toLowerCase().replace(/^v(?=\d)/, '');

/** A vendor's suffix or a finer version may follow what is wanted. More digits or a pre-release may not. */
function matches(actual: string, wanted: string): boolean {
	const [has, wants] = [plain(actual), plain(wanted)];
	return has.startsWith(wants) && !/^([a-z\d]|-(alpha|beta|rc)[.\d])/.test(has.slice(wants.length));
}

/** Where a node differs from a build. */
export const gapsOf = (node: Node, build: Build) =>
	partsOf(build)
		.map(({part, wanted}) => ({part, wanted, actual: node[fields[part]] ?? ''}))
		.filter(({actual, wanted}) => !matches(actual, wanted));

export const hasBuild = (node: Node, build: Build): boolean => gapsOf(node, build).length === 0;
