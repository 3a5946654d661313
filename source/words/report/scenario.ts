import {accord, compte, counted, liste, listed, pasteable} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	run: (title: string) => `Run "${title}"`,
	creates: (namespace: string) => `Creates the namespace ${namespace}, and priority classes named after it.`,
	goesFurther: 'This step goes further than the rehearsal did.',
	doubt: (doubt: string) => `A rehearsal on a copy failed at ${doubt}`,
	stays: () => `Its changes stay until "${pasteable('kubedrill undo')}".`,
	isUndone: 'Its changes are undone at the end.',
	will: (changes: string[]) => `It will: ${listed(changes, 12)}.`,
	hits: (pods: string[]) => `It hits ${counted(pods.length, 'pod')} that it did not create: ${listed(pods, 30)}.`,
	noWayBack: 'Evictions and deletions cannot be undone, and pods do not move back.',
	hitsNone: 'It hits no pod but its own.',
	notModelled: (texts: string[]) => `Not modelled: ${listed(texts, 3)}`,
};

const fr: typeof en = {
	run: (title) => `Lancer « ${title} »`,
	creates: (namespace) => `Crée le namespace ${namespace}, et des classes de priorité à son nom.`,
	goesFurther: 'Cette étape va plus loin que la répétition.',
	doubt: (doubt) => `Une répétition sur une copie a échoué à l’${doubt}`,
	stays: () => `Ses modifications restent jusqu’à « ${pasteable('kubedrill undo')} ».`,
	isUndone: 'Ses modifications sont annulées à la fin.',
	will: (changes) => `Au programme : ${liste(changes, 12)}.`,
	hits: (pods) =>
		`Le scénario touche ${compte(pods.length, 'pod')} qu’il n’a pas ${accord(pods.length, 'créé')} : ${liste(pods, 30)}.`,
	noWayBack: 'Évictions et suppressions ne s’annulent pas, et les pods ne reviennent pas à leur place.',
	hitsNone: 'Le scénario ne touche que ses propres pods.',
	notModelled: (texts) => `Non modélisé : ${liste(texts, 3)}`,
};

export const words = inLanguage(en, fr);
