// An accepted risk is a term: a cause, a workload, or both with a space between. A workload may end in `*`.

export const termOf = ({cause, workload}: {readonly cause?: string; readonly workload?: string}): string =>
	[cause, workload].filter(Boolean).join(' ');

export const namesWorkload = (pattern: string, workload: string): boolean =>
	pattern.endsWith('*') ? workload.toLowerCase().startsWith(pattern.slice(0, -1).toLowerCase()) : pattern === workload;

export const admits = (term: string, cause: string, workload: string): boolean =>
	term.split(' ').every((part) => part === cause || namesWorkload(part, workload));
