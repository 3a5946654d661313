const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0').slice(-digits);

/**
What resource versions and UIDs start with, to stay clear of those which a real server or an earlier simulation gave
out. A snapshot of a simulation may be taken up at the very time that one began, but then with its pods.
*/
export function serialsFrom(time: number, podCount: number) {
	const stamp = hex(Math.floor(time), 12);
	const uidPrefix = `${stamp.slice(0, 8)}-${stamp.slice(8)}-4000-8${hex(podCount, 3)}-`;
	// The count is kept small, since a number the size of a time is several times slower to print.
	return {versionPrefix: String(Math.floor(time)), uidPrefix, count: 0};
}
