export const en = {
	'cause-webhook': ['', ''],
	'cause-cluster-dns': ['', ''],
	'cause-api-service': ['', ''],
	'cause-local-traffic': ['', ''],
};

export const fr: typeof en = {
	'cause-webhook': ['', ''],
	'cause-cluster-dns': ['', ''],
	'cause-api-service': ['', ''],
	'cause-local-traffic': ['', ''],
};
