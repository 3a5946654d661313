import type {RunProgress, StepProgress} from '../progress.ts';

const closed = <Item extends Pick<StepProgress, 'result'>>(item: Item): Item =>
	item.result === 'pending' || item.result === 'running' ? {...item, result: 'skipped'} : item;

/** Holds a run's latest snapshot, and tells of each new one. */
export class Display {
	constructor(
		public progress: RunProgress,
		private readonly listener?: (progress: RunProgress) => void,
	) {}

	get step(): StepProgress | undefined {
		return this.progress.steps[this.progress.current];
	}

	update(change: Partial<RunProgress>): void {
		this.progress = {...this.progress, ...change};
		this.listener?.(this.progress);
	}

	updateStep(change: Partial<StepProgress>): void {
		const {steps, current} = this.progress;
		this.update({steps: steps.map((step, index) => (index === current ? {...step, ...change} : step))});
	}

	/** Ends the step in hand, and with it the checkpoints that were still awaited. */
	endStep(result: StepProgress['result'], seconds: number): void {
		const checkpoints = this.step?.checkpoints.map((each) => closed(each));
		this.updateStep({result, seconds, checkpoints: checkpoints ?? []});
	}

	skipTheRest(): void {
		const {steps, invariants} = this.progress;
		this.update({steps: steps.map((step) => closed(step)), invariants: invariants.map((each) => closed(each))});
	}
}
