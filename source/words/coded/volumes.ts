export const en = {
	'cause-volume-attachment': ['', ''],
};

export const fr: typeof en = {
	'cause-volume-attachment': ['', ''],
};
