import {isEqual} from 'es-toolkit';
import {zoneKeyOf} from '../../api/nodes.ts';
import {KubedrillError, messageOf} from '../../base/errors.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import type {DrainOptions} from '../../operations/action.ts';
import type {Probing} from '../../probes/target.ts';
import type {Recorder} from '../../recording/recording.ts';
import {adviceOf, say} from '../../words/say.ts';
import type {Keystroke} from '../keys/keystroke.ts';
import {MapView} from '../map/view.tsx';
import type {Presentation} from '../scenarios/presentation.ts';
import {ClusterTab} from './cluster-tab.ts';
import {Dialog, type Question} from './dialog.ts';
import {Filter} from './filter.ts';
import {Frames} from './frames.ts';
import type {Notice} from './notices.ts';
import type {Scene, Target, View} from './scene.ts';
import {Tasks} from './tasks.ts';

export type Settings = {
	readonly groupBy?: string;
	readonly namespace?: string;
	/** Of the user's own scenarios. */
	readonly folder?: string;
	/** Takes the console's own remarks, where the cluster is being recorded. */
	readonly recorder?: Recorder;
	/** From the command line, for whatever is done in the console. */
	readonly probing?: Probing;
	readonly drain?: DrainOptions;
};

/** The state of the console. Features change it, and the components draw it. */
export class Session {
	readonly frames = new Frames();
	readonly map = new MapView();
	readonly marked = new Set<string>();
	readonly tasks: Tasks = new Tasks(this);
	/** The cluster that the console was opened on. */
	readonly home: ClusterTab;
	/** The one on screen: `home`, or a twin of it. */
	tab: ClusterTab;
	/** A main view, then what was opened from it. */
	views: View[] = [this.map];
	filter: Filter;
	groupBy: string | undefined;
	dialogs: Dialog[] = [];
	notices: Notice[] = [];
	presentation: Presentation | undefined;
	/** Set while a field is on its way to the screen: what is typed meanwhile is text, and never a key. */
	typedAhead: Keystroke[] | undefined;
	isLeaving = false;
	#seen: {readonly frame: number; readonly target: Target} | undefined;

	constructor(
		cluster: Cluster,
		readonly settings: Settings,
		/** Ends the console. */
		readonly leave: (how: 'quit' | 'interrupt') => void,
	) {
		this.home = this.tabFor(cluster, settings.recorder);
		this.tab = this.home;
		this.filter = new Filter(settings.namespace && `ns:${settings.namespace}`);
		this.groupBy = settings.groupBy;
	}

	get cluster(): Cluster {
		return this.tab.cluster;
	}

	get view(): View {
		return this.views.at(-1) ?? this.map;
	}

	get dialog(): Dialog | undefined {
		return this.dialogs[0];
	}

	/** As of the last frame, so that a key acts on what the user saw under the cursor. */
	get target(): Target {
		const frame = this.frames.current();
		if (this.#seen?.frame !== frame) {
			this.#seen = {frame, target: this.view.target(this.scene())};
		}

		return this.#seen.target;
	}

	scene(): Scene {
		const {shown, timeline, blocked, player, isLookingBack} = this.tab;
		const {state} = shown;
		const now = shown.now();
		return {
			state,
			timeline,
			now,
			clock: () => {
				if (!player?.isPaused) {
					this.frames.tick();
				}

				return now;
			},
			isLoading: shown.link.status === 'loading',
			filter: this.filter,
			groupKey: this.groupBy ?? zoneKeyOf(state.nodes()),
			marked: this.marked,
			draining: new Set([...this.tasks.draining, ...(this.presentation?.draining ?? [])]),
			blocked: isLookingBack ? new Map() : blocked,
			spotlight: this.presentation?.namespace,
			labelKeys: this.presentation?.labelKeys,
			pointedPod: this.view === this.map ? this.map.pod : undefined,
			overlay: this.dialog?.question.overlay,
		};
	}

	tabFor(cluster: Cluster, recorder?: Recorder): ClusterTab {
		const onUpdate = () => {
			if (cluster === this.cluster) {
				this.frames.soon(cluster.link.status === 'loading');
			}
		};

		return new ClusterTab(cluster, onUpdate, recorder);
	}

	open(view: View): void {
		this.views.push(view);
		this.frames.now();
	}

	/** Replaces every open view. */
	show(view: View): void {
		this.views = [];
		this.open(view);
	}

	/** Resolves to the key chosen or the text typed; to undefined after Escape, or once the signal aborts. */
	async ask(question: Question, signal?: AbortSignal): Promise<string | undefined> {
		if (signal?.aborted) {
			return undefined;
		}

		return new Promise((resolve) => {
			const dialog = new Dialog(question, (answer) => {
				signal?.removeEventListener('abort', withdraw);
				this.dismiss(dialog);
				resolve(answer);
			});
			const withdraw = () => {
				dialog.answer(undefined);
			};

			signal?.addEventListener('abort', withdraw);
			this.pose(dialog);
		});
	}

	pose(dialog: Dialog): void {
		this.dialogs.push(dialog);
		if (dialog.question.field) {
			const strokes = this.typedAhead ?? [];
			this.typedAhead = undefined;
			for (const stroke of strokes) {
				if (this.dialogs.includes(dialog)) {
					dialog.press(stroke);
				}
			}
		}

		this.frames.now();
	}

	dismiss(dialog: Dialog): void {
		this.dialogs = this.dialogs.filter((other) => other !== dialog);
		this.frames.soon();
	}

	/** Gives the terminal back as it was found, for as long as the work takes. The screen sets it. */
	lendTerminal = async (work: () => Promise<void>): Promise<void> => work();

	notify(notice: Notice): void {
		this.notices = [...this.notices.filter((other) => other.type !== 'news' && !isEqual(other, notice)), notice];
		this.frames.soon();
	}

	tell(text: Notice['text']): void {
		this.notify({type: 'news', text});
	}

	fail(error: unknown): void {
		const hint = error instanceof KubedrillError ? adviceOf(error) : undefined;
		this.notify({type: 'error', text: say(messageOf(error)), hint});
	}
}
