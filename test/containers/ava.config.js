// One file, so that every test has the same guests. Its name keeps it out of `npm test`.
const config = {
	files: ['test/containers/index.js'],
	workerThreads: false,
	timeout: '30m',
};

export default config;
