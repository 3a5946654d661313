import {boolean} from '../fields/rules.ts';
import {defineKind} from './define.ts';

/** Nothing of its contents. */
export default defineKind({kind: 'Secret', apiVersion: 'v1', fields: {immutable: boolean}, mattersTo: () => false});
