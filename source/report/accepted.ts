import type {Grounds} from '../audit/gate/acceptances.ts';
import {message, type Sayable} from '../base/message.ts';
import {say} from '../words/say.ts';

export const groundsText = ({reason, owner = '', expires = ''}: Partial<Grounds>): string | undefined =>
	reason && say(message('accepted-by', owner, expires, reason));

/** A risk with its cause and, if a file accepts it, who did, why and until when. */
export const acceptedText = (risk: Partial<Grounds> & {readonly text: Sayable; readonly cause: string}): string =>
	[say(message('risk-with-cause', risk.text, risk.cause)), groundsText(risk)].filter(Boolean).join(' ');
