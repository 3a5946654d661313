import {readRecording} from './read-recording.ts';
import {ReplayCluster} from './replay.ts';

export {record} from './record.ts';
export {remember, type Memory} from './remember.ts';
export {ReplayCluster} from './replay.ts';
export type {Aside, Recorder, Remark} from './recording.ts';

export const openReplay = async (path: string): Promise<ReplayCluster> => new ReplayCluster(await readRecording(path));
