const xoConfig = [
	{
		prettier: true,
		react: true,
		rules: {
			// The automatic JSX runtime needs no import, and types say which props are optional.
			'react/react-in-jsx-scope': 'off',
			'react/require-default-props': 'off',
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
