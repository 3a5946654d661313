import type {Controller} from '../world.ts';

export const attachmentController: Controller = {};
