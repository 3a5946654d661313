import type {Check} from './check.ts';

export const checkOperators: Check = () => [];
