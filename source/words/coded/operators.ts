export const en = {
	'cause-lost-quorum': ['', ''],
	'cause-operator': ['', ''],
};

export const fr: typeof en = {
	'cause-lost-quorum': ['', ''],
	'cause-operator': ['', ''],
};
