import type {Controller} from '../world.ts';

export const operatorController: Controller = {};
