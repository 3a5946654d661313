export const en = {
	'cause-host-data': ['', ''],
	'cause-pod-security': ['', ''],
	'cause-missing-reference': ['', ''],
};

export const fr: typeof en = {
	'cause-host-data': ['', ''],
	'cause-pod-security': ['', ''],
	'cause-missing-reference': ['', ''],
};
