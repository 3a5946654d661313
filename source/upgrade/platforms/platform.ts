// How a platform rolls a pool, as the files of platforms/ and of `--platform` state it. docs/platforms.md explains the fields.

/** A count of nodes, or a share of the pool such as `10%`. */
export type Amount = number | string;

/** As `parseDuration` reads it: `90s`, `15m`. */
type Duration = string;

export type Prose = {readonly en: string; readonly fr?: string};

/** All that is given must hold of a node. */
export type Signs = {
	readonly selector?: string;
	readonly annotation?: string;
	/** How the node's OS image starts. */
	readonly osImage?: string;
	/** A word in the name of a DaemonSet that has a pod on the node. */
	readonly daemonSet?: string;
	/** Where several platforms know a node, the highest takes it. */
	readonly rank?: number;
};

export type Drain = {
	/** For each node. Without one, it waits for ever. */
	readonly timeout?: Duration;
	/**
	 * What follows a timeout. `fail` stops the upgrade, `force` deletes the pods that are left, `proceed` takes the node
	 * down with them on it, and `skip` leaves the node cordoned and goes on to the next.
	 */
	readonly onTimeout: 'fail' | 'force' | 'proceed' | 'skip';
	/** Between tries of a refused eviction. By default, as kubectl: 5 s. */
	readonly retryEvery?: Duration;
	/** No pod gets longer than this to stop. */
	readonly maxGrace?: Duration;
	/** Pods without a controller. `leave` lets them go down with the node. */
	readonly barePods: 'evict' | 'leave' | 'refuse';
	/** Selects other pods that are not evicted, and go down with the node. */
	readonly leaves?: string;
	/** The drain lasts until the node is empty, so a pod that comes back to it holds it. */
	readonly untilEmpty?: boolean;
	/** Annotations that hold a node as a shut budget does, on one of its pods or on itself. */
	readonly blockers?: Readonly<Record<string, string>>;
};

/** Each is the text that sets it, with `{value}`, `{seconds}` or `{minutes}` for the setting. */
export type Flags = {
	/** What the flags follow, with `{pool}` for the pool's name. Without one, they are fields of a manifest. */
	readonly command?: string;
	readonly maxSurge?: string;
	readonly maxUnavailable?: string;
	readonly drainTimeout?: string;
	readonly soak?: string;
};

export type Platform = {
	readonly name: string;
	readonly title?: string;
	readonly sources?: readonly string[];
	/** The fields that no source bore out, such as `bootTime` or `drain.barePods`. */
	readonly unconfirmed?: readonly string[];
	/** What the play leaves out, for the answer to say. */
	readonly caveats?: readonly Prose[];
	/** Without it, the platform is used only when it is named. */
	readonly recognise?: Signs;
	/** What holds the name of a node's pool. */
	readonly pool?: {readonly label?: string; readonly annotation?: string};
	/** The kind of object, named as the pool, whose own settings replace those below. */
	readonly settingsFrom?: 'NodePool';

	/** `replace` deletes each node and adds a new one. `in-place` restarts it, under its name and with its disks. */
	readonly method: 'replace' | 'in-place';
	/** A share is rounded up. */
	readonly maxSurge: Amount;
	/** The surge is at least this many nodes for each zone of the pool. */
	readonly surgePerZone?: number;
	/** A share is rounded down, unless `roundUnavailable` says otherwise. */
	readonly maxUnavailable: Amount;
	readonly roundUnavailable?: 'up' | 'down';
	/**
	 * How many nodes drain at once. By default, the surge and the unavailable together. With `unavailable`, only that
	 * many, and at least as many new nodes come first. In place, a surge is only spare room, and adds nothing to the pace.
	 */
	readonly atOnce?: 'sum' | 'unavailable';
	readonly order: 'random' | 'oldest' | 'name';
	/** A zone is finished before the next begins, in order of name. */
	readonly zoneByZone?: boolean;
	/** Its pools are rolled side by side, and not in turn. */
	readonly poolsAtOnce?: boolean;
	/** A node is not touched while a shut budget or a blocker holds it. */
	readonly avoidsHeldNodes?: boolean;
	/** Nodes that are out already count against `maxUnavailable`: those not ready and, in place, those cordoned. */
	readonly countsNodesOut?: boolean;
	/** `all` cordons the whole pool once the surge is ready. `batch` cordons each node as its turn comes. */
	readonly cordon: 'all' | 'batch';
	/** The key of a NoSchedule taint that stands for the cordon. Pods that tolerate it are not evicted. */
	readonly taint?: string;
	/** The key of a PreferNoSchedule taint that all the old nodes get at the start. */
	readonly softTaint?: string;
	/** From asking for a node, or from taking one down in place, until it is ready. */
	readonly bootTime: Duration;
	/** From the end of a node's drain until it goes down. */
	readonly pause?: Duration;
	/** After each batch is back, before the next. */
	readonly soak?: Duration;
	/** The old nodes all stay for this long after the last drain, and then go together with whatever is left on them. */
	readonly poolSoak?: Duration;
	readonly drain: Drain;
	readonly flags?: Flags;
	/** For a change ticket. A command has `{pool}` for the pool's name. */
	readonly backOut?: {readonly stop: Prose; readonly commands?: readonly string[]; readonly irreversible?: Prose};
};
