import type {Check} from './check.ts';

export const checkJobs: Check = () => [];
