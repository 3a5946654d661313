import {isEmptyObject, omitBy} from 'es-toolkit';
import {stringify} from 'yaml';
import type {ApiObject} from '../../api/objects.ts';
import type {AnyRecord} from '../../api/records.ts';
import {InputError, KubedrillError, messageOf} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import {plainLine} from '../../base/text.ts';
import {checkManifest} from '../../files/manifests.ts';
import {loadYaml} from '../../files/yaml.ts';
import {locate} from '../../operations/describe.ts';
import {differences, editablePartOf, setAt, type Difference} from '../../operations/differences.ts';
import {nameOf} from '../../operations/journalled-write.ts';
import {words} from '../../words/console/improvise.ts';
import {adviceOf, say} from '../../words/say.ts';
import type {Session} from '../shell/session.ts';
import {bad, faint} from '../text/theme.ts';
import {applyByHand} from './apply.ts';
import {Draft} from './editor.ts';
import {selectedObject} from './selected.ts';

const again = {key: 'E', label: words.editAgain};

function yamlOf(object: ApiObject): string {
	const {metadata, ...rest} = editablePartOf(object);
	const shown = {apiVersion: rest.apiVersion, kind: rest.kind, metadata: omitBy(metadata, isEmptyObject)};
	// Version 1.1 quotes `yes` and `on`, so that kubectl would read a kept file the same way.
	return stringify({...shown, ...rest}, {lineWidth: 0, aliasDuplicateObjects: false, version: '1.1'});
}

/** The first line is the console's, and stays one line, so that an error's line number holds. */
const headed = (remark: string, text: string) =>
	`# kubedrill: ${plainLine(remark)}\n${text.replace(/^# kubedrill: .*\n/, '')}`;

const identityOf = ({apiVersion, kind, metadata}: ApiObject) =>
	[apiVersion, kind, metadata.namespace, metadata.name].join(' ');

/** `lost` are the changes to parts that it does not have. */
function withChanges(original: ApiObject, changes: readonly Difference[]) {
	const object = editablePartOf(original);
	return {object, lost: changes.filter(({path, written}) => !setAt(object, path, written))};
}

/** One object, from the editor to the cluster, as many times as it takes. */
class Editing {
	#text: string;

	constructor(
		private readonly session: Session,
		private readonly record: AnyRecord,
		private readonly draft: Draft,
		private original: ApiObject,
	) {
		this.#text = headed(words.editHeader, yamlOf(original));
	}

	async run(): Promise<void> {
		for (;;) {
			let failure: unknown;
			const answer = await this.#attempt().catch((error: unknown) => {
				failure = error;
			});
			if (failure === undefined && answer !== again.key) {
				return this.draft.discard();
			}

			if (failure !== undefined && !(await this.#isTryingAgain(failure))) {
				return;
			}
		}
	}

	/** Reading tidies a manifest, so both sides are read, and only what the user changed counts. None in an empty file. */
	#changes(): Difference[] {
		const name = nameOf(this.record);
		const [value, another] = loadYaml(this.#text, name);
		const read = (manifest: unknown) => editablePartOf(checkManifest(manifest, name));
		const before = read(editablePartOf(this.original));
		const after = value === undefined ? before : read(value);
		if (another !== undefined || identityOf(after) !== identityOf(before)) {
			throw new InputError(words.notSameObject(name), words.applyInstead);
		}

		return differences(before, after);
	}

	async #attempt(): Promise<unknown> {
		const {session, record, draft, original} = this;
		const title = message('action-edit', nameOf(record));
		await draft.write(this.#text);
		try {
			await session.tasks.attempt(say(title), async ({signal}) => draft.open(session, signal));
		} finally {
			this.#text = await draft.read();
		}

		if (session.isLeaving) {
			throw new InputError(words.textKept(draft.file));
		}

		const changes = this.#changes();
		if (changes.length === 0) {
			session.tell(words.noChange);
			return undefined;
		}

		const {object} = withChanges(original, changes);
		const commands = [['edit', ...locate(record)]];
		return applyByHand(session, {type: 'apply', objects: [object], originals: [original], title, commands}, [again]);
	}

	async #isTryingAgain(failure: unknown): Promise<boolean> {
		const {session, draft} = this;
		if (this.#text === headed(words.editHeader, yamlOf(this.original))) {
			await draft.discard();
			throw failure;
		}

		const why = say(messageOf(failure));
		const isConflict = failure instanceof KubedrillError && failure.code === 'changed-meanwhile';
		const advice = isConflict ? words.willRebase : failure instanceof KubedrillError && adviceOf(failure);
		const question = {
			title: words.notApplied(nameOf(this.record)),
			colour: 'red',
			lines: [bad(why), advice],
			pinned: [faint(words.textKept(draft.file))],
			choices: [again, {key: 'd', label: words.discard}],
			escape: words.keepFile,
		} as const;
		const answer = session.isLeaving ? undefined : await session.ask(question);
		if (answer === again.key) {
			this.#text = headed(why, isConflict ? await this.#rebased() : this.#text);
		} else if (answer) {
			await draft.discard();
		} else {
			session.notify({type: 'warning', text: words.textKept(draft.file)});
		}

		return answer === again.key;
	}

	/** The user's changes, on the object as it is now. */
	async #rebased(): Promise<string> {
		const changes = this.#changes();
		this.original = await this.session.cluster.fetch(this.record);
		const {object, lost} = withChanges(this.original, changes);
		const remarks = lost.map(({path, written}) => `# ${plainLine(`${path.join('.')}: ${JSON.stringify(written)}`)}\n`);
		return yamlOf(object) + remarks.join('');
	}
}

/** Little of a pod can change, and what does is lost with it. */
async function chooseObject(session: Session): Promise<AnyRecord | undefined> {
	const {pod} = session.target;
	const workload = pod && session.cluster.state.workload(pod.workload);
	if (!workload) {
		return selectedObject(session);
	}

	const choices = [
		{key: 'E', label: words.editOwner(workload.kind)},
		{key: 'p', label: words.editPod},
	];
	const answer = await session.ask({title: words.editWhich, lines: [words.podOf(pod.name, nameOf(workload))], choices});
	return answer === undefined ? undefined : answer === 'p' ? pod : workload;
}

export async function edit(session: Session): Promise<void> {
	const record = await chooseObject(session);
	if (record) {
		const original = await session.cluster.fetch(record);
		const draft = await Draft.named(`${record.kind.toLowerCase()}.yaml`);
		await new Editing(session, record, draft, original).run();
	}
}
