/** The installed package's folder: one level up, from `source/` and from `dist/` alike. */
export const packageRoot = new URL('..', import.meta.url);
