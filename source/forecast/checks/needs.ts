import type {Check} from './check.ts';

export const checkNeeds: Check = () => [];
