import type {Controller} from '../world.ts';

export const webhookCaller: Controller = {};
