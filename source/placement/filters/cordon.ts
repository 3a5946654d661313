import {cordonTaint, isTolerated} from '../../api/taints.ts';
import {message} from '../../base/message.ts';
import {none} from '../subject.ts';
import {unresolvable, type Check, type Filter} from './filter.ts';

const cordoned = [unresolvable('node(s) were unschedulable', () => message('node-is-cordoned'))];
const check: Check = {rejections: ({node}) => (node.isCordoned ? cordoned : none)};

export const cordon: Filter = ({pod}) => (isTolerated(cordonTaint, pod.spec.tolerations) ? undefined : check);
