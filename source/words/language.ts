export type Language = 'en' | 'fr';

/** The language of this process, chosen before any command is loaded. A scenario may be narrated in any other. */
export const locale = {language: 'en'};

export const spokenLanguage = (): Language => (locale.language === 'fr' ? 'fr' : 'en');

/** An area's words, for the layers that write sentences themselves. */
export const inLanguage = <Words>(en: Words, fr: NoInfer<Words>): Words => ({en, fr})[spokenLanguage()];

export const languagePattern = /^[a-z]{2,3}$/;

/** The one that was asked for, or else as POSIX programs choose it: `fr` for `LANG=fr_FR.UTF-8`. */
export function languageOf(asked: string | undefined, environment: NodeJS.ProcessEnv): string {
	const name = asked ?? ['LC_ALL', 'LC_MESSAGES', 'LANG'].map((name) => environment[name]).find(Boolean);
	const [language = ''] = (name ?? new Intl.DateTimeFormat().resolvedOptions().locale).split(/[-_.@]/);
	return languagePattern.test(language) ? language : 'en';
}
