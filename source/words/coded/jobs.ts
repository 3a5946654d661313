export const en = {
	'cause-job-fails': ['', ''],
};

export const fr: typeof en = {
	'cause-job-fails': ['', ''],
};
