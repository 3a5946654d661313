import {setTimeout as delay} from 'node:timers/promises';

/** Lists and watches a collection for ever, through restarts of the server. `onGone` gets a UID. */
export async function follow(api, path, {onObject, onGone}) {
	let known = new Set();

	async function list() {
		const listed = new Set();
		let version;
		for await (const page of api.pages(path)) {
			version = page.metadata.resourceVersion;
			for (const object of page.items) {
				listed.add(object.metadata.uid);
				known.add(object.metadata.uid);
				onObject(object);
			}
		}

		for (const uid of known) {
			if (!listed.has(uid)) {
				onGone(uid);
			}
		}

		known = listed;
		return version;
	}

	async function watch(version) {
		for await (const {type, object} of api.watch(path, version)) {
			if (type === 'ERROR') {
				throw new Error(object.message);
			}

			version = object.metadata.resourceVersion;
			if (type === 'DELETED') {
				known.delete(object.metadata.uid);
				onGone(object.metadata.uid);
			} else if (type !== 'BOOKMARK') {
				known.add(object.metadata.uid);
				onObject(object);
			}
		}

		return version;
	}

	let version;
	for (;;) {
		try {
			version = await watch(version ?? (await list()));
		} catch {
			version = undefined;
			await delay(250);
		}
	}
}
