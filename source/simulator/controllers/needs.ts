import type {Controller} from '../world.ts';

export const needsKeeper: Controller = {};
