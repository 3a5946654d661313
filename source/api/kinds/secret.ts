import {defineKind} from './define.ts';

/** Its name alone. */
export default defineKind({kind: 'Secret', apiVersion: 'v1', fields: {}, mattersTo: () => false});
