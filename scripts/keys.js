import {writeFile} from 'node:fs/promises';
import {keysMarkdown} from '../source/console/shell/help.ts';
import {keyTable} from '../source/console/keys/table.ts';

await writeFile(new URL('../docs/keys.md', import.meta.url), keysMarkdown(keyTable));
