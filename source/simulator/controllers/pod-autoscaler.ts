import type {Controller} from '../world.ts';

export const podAutoscaler: Controller = {};
