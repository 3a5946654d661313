// What a scenario's file says of its subject.
import {isFields} from '../../base/fields.ts';
import {message} from '../../base/message.ts';
import {check, type Flaw, type Path} from '../schema/mistakes.ts';
import {chainOf, type Bindings, type Scope} from '../scope.ts';
import {variableFlaws} from '../step-rules.ts';
import {parseWorkloadName} from '../targets.ts';
import {recovery, subjectSchema} from './schema.ts';

type Outline = {readonly root: Scope; readonly steps: ReadonlyArray<{scope: Scope; written?: Record<string, unknown>}>};

export const writtenSubject = ({scenario: {source}}: Scope): unknown =>
	isFields(source.value) ? source.value.subject : undefined;

/** The scenario whose subject a step is about: its own, or one that includes it. */
export const subjectScopeOf = (scope: Scope): Scope | undefined =>
	chainOf(scope).find((each) => writtenSubject(each) !== undefined);

export function subjectFlaws(scope: Scope, bindings: Bindings, defined: ReadonlySet<string>): Flaw[] {
	const [written, path] = [writtenSubject(scope), ['subject']];
	return written === undefined
		? []
		: [...check(subjectSchema, bindings.fill(scope, written), path).flaws, ...variableFlaws(written, path, defined)];
}

export function subjectlessFlaws(step: Record<string, unknown>, scope: Scope, path: Path): Flaw[] {
	const needy = {lose: 'lose' in step, wait: step.wait === recovery, pick: isFields(step.pick) && step.pick.busiest};
	return Object.entries(needy).flatMap(([key, isNeedy]) =>
		isNeedy && !subjectScopeOf(scope) ? {path: [...path, key], text: message('step-no-subject'), isKey: true} : [],
	);
}

/** A run that only disturbs a subject creates nothing, and so takes no right to. */
export const needsNamespace = ({steps}: Outline): boolean =>
	steps.some(({scope, written}) => written && (!subjectScopeOf(scope) || 'apply' in written || 'deploy' in written));

/** Where a run with no namespace of its own plays out. */
export function namespaceVisited({
	outline,
	bindings,
	namespace,
}: {
	outline: Outline;
	bindings: Bindings;
	namespace: string;
}): string | undefined {
	const terms = subjectSchema.safeParse(bindings.fill(outline.root, writtenSubject(outline.root))).data;
	return terms && !needsNamespace(outline) ? parseWorkloadName(terms.workload, namespace).namespace : undefined;
}
