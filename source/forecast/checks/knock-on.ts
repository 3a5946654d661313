import type {Check} from './check.ts';

export const checkKnockOn: Check = () => [];
