import {InputError} from '../base/errors.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {message, type Sayable} from '../base/message.ts';

/** The newest version of each of kubedrill's own files. */
const versions = {snapshot: 1, recording: 1};

type Format = keyof typeof versions;

export const formatHeader = (format: Format) => ({format: `kubedrill-${format}`, version: versions[format]});

/** Whether a file starts with this format's header. A version that cannot be read is refused. */
export function hasFormat(header: unknown, format: Format, name: Sayable): header is Fields {
	if (!isFields(header) || header.format !== formatHeader(format).format) {
		return false;
	}

	const {version} = header;
	const what = message(`a-${format}`);
	if (typeof version !== 'number' || version < 1) {
		throw new InputError(message('format-without-version', name, what), message('make-file-again'));
	}

	if (version > versions[format]) {
		throw new InputError(message('format-too-new', name, what, version, versions[format]), message('upgrade-to-read'));
	}

	return true;
}
