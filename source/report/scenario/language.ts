import {isMessage, type Sayable} from '../../base/message.ts';
import {locale} from '../../words/language.ts';
import {say} from '../../words/say.ts';

/** What a run is told of languages. */
export const runLanguage = {language: locale.language, inEnglish: (text: Sayable) => say(text, 'en')};

/** For JSON and recordings. The tidying up is narration, like an author's title; a generated one stays in English. */
export const storedTitle = (title: Sayable): string =>
	isMessage(title) && title.code === 'title-tidy' ? say(title) : say(title, 'en');
