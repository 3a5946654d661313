import {defineKind} from './define.ts';

export default defineKind({kind: 'Namespace', apiVersion: 'v1', isNamespaced: false, fields: {}});
