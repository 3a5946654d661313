import {keyOf} from '../../api/kinds.ts';
import {message} from '../../base/message.ts';
import {sizeOf} from '../../simulator/admission/immutable.ts';
import {blocked, unknown, type Check} from './check.ts';

/** The API server lets a claim grow only if its storage class does. */
export const checkVolumes: Check = ({base, cluster, actions}) =>
	actions
		.flatMap((action) => (action.type === 'apply' ? action.objects : []))
		.filter(({kind}) => kind === 'PersistentVolumeClaim')
		.flatMap(({metadata: {namespace = 'default', name = ''}}) => {
			const key = keyOf({namespace, name});
			const {state} = cluster;
			const [before, after] = [base.settled.state, state].map((each) => each.get('PersistentVolumeClaim', key));
			const className = before?.spec.storageClassName ?? '';
			const hasGrown = before && after && (sizeOf(after) ?? 0) > (sizeOf(before) ?? Infinity);
			if (!hasGrown || state.get('StorageClass', className)?.allowVolumeExpansion) {
				return [];
			}

			const gap = className && !state.get('StorageClass', className) ? state.gaps.get('StorageClass') : undefined;
			return gap
				? unknown(['incomplete-view', message('forecast-with-gap', 'StorageClass', gap)])
				: blocked(['rejected', message('server-would-refuse', message('claim-cannot-grow', key))]);
		});
