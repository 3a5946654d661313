import {readTape} from './read-tape.ts';
import {ReplayCluster} from './replay.ts';

export {record} from './record.ts';
export {remember, type Memory} from './remember.ts';
export {ReplayCluster} from './replay.ts';
export type {Recorder, Remark} from './tape.ts';

export const openReplay = async (path: string): Promise<ReplayCluster> => new ReplayCluster(await readTape(path));
