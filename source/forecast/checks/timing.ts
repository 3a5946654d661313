import type {Check} from './check.ts';

export const checkTiming: Check = () => [];
