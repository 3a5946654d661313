// The file's name keeps it out of `npm test`.
const config = {
	files: ['test/night/index.js'],
	workerThreads: false,
	timeout: '10m',
};

export default config;
