// What a path on a node holds, as far as its name tells.

/** What belongs to the node, and is as good on the next one: its system, its runtime, sockets and logs. */
const nodePaths = [
	/^\/(?:tmp\/?)?$/,
	/^\/(?:dev|proc|sys|run|boot|s?bin|lib(?:64)?|opt\/cni|var\/(?:run|log|crash))(?:\/|$)/,
	/^\/etc(?!.*[/-](?:data|db)(?:\/|$))(?:\/|$)/,
	/^\/usr\/(?:s?bin|lib(?:64|exec)?|src|share\/(?:zoneinfo|ca-certificates))(?:\/|$)/,
	// A runtime's named volumes are its users' data.
	/^\/var\/lib\/(?:kubelet|docker|containerd|containers|cni)(?!(?:\/storage)?\/volumes\/.)(?:\/|$)/,
	/\.(?:log|sock(?:et)?)$/,
];

export const mayHoldData = (path: string, type = ''): boolean =>
	!/Socket|Device/.test(type) && !nodePaths.some((pattern) => pattern.test(path));

/** Named as if it held only logs. A database or a broker may call its data that too. */
export const looksLikeLogs = (path: string): boolean =>
	/[/.](?:logs?|crash)(?:\/|$)/.test(path) && !/\/(?:data|db)\/?$/.test(path);
