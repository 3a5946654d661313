import {InputError} from '../../source/base/errors.ts';
import {say} from '../../source/words/say.ts';

/** `expected` is the code of what is wrong or, where the place and the facts are the point, a pattern of the sentence. */
export function checkRefusal(t, error, expected) {
	t.true(error instanceof InputError);
	if (typeof expected === 'string') {
		t.is((error.problem ?? error).code, expected);
	} else {
		t.regex(say(error.text), expected);
	}
}
