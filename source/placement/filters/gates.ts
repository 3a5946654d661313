import {message} from '../../base/message.ts';
import {refuse, type Filter} from './filter.ts';

export const gatedMessage = 'Scheduling is blocked due to non-empty scheduling gates';

export const gates: Filter = ({pod: {spec}}) =>
	spec.schedulingGates &&
	refuse(
		gatedMessage,
		message(
			'held-by-gate',
			spec.schedulingGates.map(({name}) => name),
		),
	);
