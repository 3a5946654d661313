import {execFile} from 'node:child_process';
import process from 'node:process';
import {promisify} from 'node:util';
import test from 'ava';
import {changeLines} from '../../source/console/actions/changes.ts';
import {mergedInto} from '../../source/operations/merge.ts';
import {temporaryFolder} from '../support/environment.js';
import {deployment} from '../support/manifests.js';

test('a label that is named like a list is merged as a label', (t) => {
	const having = (labels) => ({apiVersion: 'v1', kind: 'Namespace', metadata: {name: 'shop', labels}});
	const {metadata} = mergedInto(having({env: 'test', ports: 'a', team: 'shop'}), having({env: 'prod', ports: 'b'}));
	t.deepEqual(metadata.labels, {env: 'prod', ports: 'b', team: 'shop'});
});

function web(...containers) {
	const object = deployment('web');
	object.spec.template.spec.containers = containers;
	return object;
}

test('a confirmation shows no variable’s value, and no argument', (t) => {
	const main = {name: 'main', env: [{name: 'PASSWORD', value: 'hunter2'}], args: ['--token=hunter2']};
	for (const [containers, expected] of [
		[[{...main, env: [{name: 'PASSWORD', value: 'hunter3'}]}], /PASSWORD/v],
		[[{...main, env: [...main.env, {name: 'MODE', value: 'hunter3'}]}], /MODE/v],
		[[{...main, args: ['--token=hunter3']}], /args/v],
		[[main, {name: 'helper'}], /helper/v],
	]) {
		const shown = JSON.stringify(changeLines({objects: [web(...containers)], originals: [web(main)]}));
		t.regex(shown, expected);
		t.notRegex(shown, /hunter/v);
	}
});

test('a draft that is left is named when the program ends', async (t) => {
	const program = `
		const {Draft} = await import('${new URL('../../source/console/actions/editor.ts', import.meta.url)}');
		const drafts = [await Draft.named('done.yaml'), await Draft.named('left.yaml')];
		await Promise.all(drafts.map((draft) => draft.write('text')));
		await drafts[0].discard();
		process.exit(0);`;
	const env = {...process.env, TMPDIR: temporaryFolder()};
	const options = [...process.execArgv, '--input-type=module', '--eval', program];
	const {stderr} = await promisify(execFile)(process.execPath, options, {env});
	t.regex(stderr, /kept in .*left\.yaml/v);
	t.notRegex(stderr, /done\.yaml/v);
});
