/** The folders of source/, top first. Each may import only from those below it. */
const layers = [
	'commands',
	'console',
	'report',
	'words',
	'ticket',
	'scenario',
	'upgrade',
	'capacity',
	'maintenance',
	'guard',
	'plan',
	'audit',
	'forecast',
	'operations',
	'probes',
	'live',
	'recording',
	'simulator',
	'files',
	'cluster',
	'placement',
	'state',
	'api',
	'base',
];

const writers = {
	group: ['**/operations/perform.ts', '**/operations/journalled-write.ts'],
	importNames: ['perform', 'assign', 'revise'],
	message: 'Change a cluster through the guard.',
};

const layerRules = layers.map((layer, index) => {
	const above = {regex: String.raw`^(\.\./)+(${layers.slice(0, index).join('|')})/`, message: 'Imports point down.'};
	// A forecast performs its actions on a copy.
	const mayWrite = ['guard', 'forecast', 'operations'].includes(layer);
	const patterns = [...(index > 0 ? [above] : []), ...(mayWrite ? [] : [writers])];
	return {files: `source/${layer}/**`, rules: {'@typescript-eslint/no-restricted-imports': ['error', {patterns}]}};
});

const xoConfig = [
	{
		prettier: true,
		react: true,
		rules: {
			// The automatic JSX runtime needs no import, and types say which props are optional.
			'react/react-in-jsx-scope': 'off',
			'react/require-default-props': 'off',
			// The build's replacement for Ink's last stage cannot clip.
			'react/forbid-component-props': ['error', {forbid: ['overflow', 'overflowX', 'overflowY']}],
			// It marks a promise that is meant to go on by itself.
			'no-void': ['error', {allowAsStatement: true}],
			// Steps, retries and waves are meant to run in turn.
			'no-await-in-loop': 'off',
			// Kubernetes' names are ASCII, and Unicode case folding would let `[a-z]` match a Kelvin sign.
			'require-unicode-regexp': 'off',
			// It takes `state.find(reference)` for the method of arrays.
			'unicorn/no-array-callback-reference': 'off',
		},
	},
	{
		files: '**/*.{ts,tsx}',
		rules: {
			// JSON from an API server is given its type where it enters.
			'@typescript-eslint/no-unsafe-type-assertion': 'off',
			'@typescript-eslint/prefer-nullish-coalescing': ['error', {ignorePrimitives: {boolean: true}}],
		},
	},
	{files: 'source/commands/{main,interruption}.ts', rules: {'unicorn/no-process-exit': 'off'}},
	// It has a configuration of its own.
	{files: 'test/night/index.js', rules: {'ava/no-ignored-test-files': 'off'}},
	...layerRules,
	{
		files: '**/*.js',
		rules: {
			// Tests and scripts import the source by its `.ts` name.
			'import-x/extensions': ['error', 'ignorePackages'],
			'n/file-extension-in-import': 'off',
		},
	},
];

export default xoConfig;
