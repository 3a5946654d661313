import process from 'node:process';
import {parseArgs} from 'node:util';
import {languageOf, locale} from './words/language.ts';

// Each area's words are picked as it loads, so the language is settled before anything else is read.
const {lang} = parseArgs({strict: false, options: {lang: {type: 'string'}}}).values;
locale.language = languageOf(typeof lang === 'string' ? lang : undefined, process.env);

// eslint-disable-next-line unicorn/prefer-top-level-await -- The bundle is a script, which cannot await.
void import('./commands/main.ts').then(async ({runProgram}) => runProgram());
