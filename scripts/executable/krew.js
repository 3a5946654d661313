import {createHash} from 'node:crypto';
import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';

const prefixOf = (version) => `kubedrill-${version}-`;

/** With Go's names for the platform, which krew selects by. */
export const archiveName = (version) =>
	`${prefixOf(version)}${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}.tar.gz`;

/** Lists every archive of this version in the folder, so that those built on other machines can be gathered there. */
export function krewManifest({version, description, homepage}, folder, address) {
	const platforms = readdirSync(folder).flatMap((name) => {
		const [, prefix, os, arch] = /^(.*-)(\w+)-(\w+)\.tar\.gz$/v.exec(name) ?? [];
		if (prefix !== prefixOf(version)) {
			return [];
		}

		return {
			selector: {matchLabels: {os, arch}},
			uri: `${address.replace(/\/$/v, '')}/${name}`,
			sha256: createHash('sha256')
				.update(readFileSync(path.join(folder, name)))
				.digest('hex'),
			bin: 'kubedrill',
		};
	});
	return {
		apiVersion: 'krew.googlecontainertools.github.com/v1alpha2',
		kind: 'Plugin',
		// Krew links the executable as kubectl-drill.
		metadata: {name: 'drill'},
		spec: {
			version: `v${version}`,
			homepage,
			shortDescription: 'Forecast and rehearse drains and outages',
			description,
			caveats: [
				'For completion, and for the k9s plugin:',
				'  cd "${KREW_ROOT:-$HOME/.krew}/bin"', // eslint-disable-line no-template-curly-in-string
				'  ln -s kubectl-drill kubectl_complete-drill',
				'  ln -s kubectl-drill kubedrill',
			].join('\n'),
			platforms,
		},
	};
}
