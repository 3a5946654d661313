import type {Check} from './check.ts';

export const checkVolumes: Check = () => [];
