// The commands that only look: the console, status and replay.
import {inLanguage} from '../language.ts';

const en = {
	console: 'Opens the console: on the demo if there is no kubeconfig at all. Without a terminal, prints the status.',
	record: 'Record the cluster, for "kubedrill replay"',
	isDemo: 'No kubeconfig was found, so this is the built-in demo.',
	demoHint: 'For a real cluster, set KUBECONFIG or run "kind create cluster".',
	status: 'Prints nodes, zones, taints and pod distribution once.',
	groupBy: 'Group nodes by this label (default: the zone)',
	replay: 'Plays back a recording made with --record: in the console on a terminal, as a timeline otherwise.',
	speed: 'Play this many times faster (default: 1)',
	badSpeed: (text: string) => `--speed takes a number from 0.1 to 1000, and "${text}" is not one.`,
	cast: 'Write the replay to this file as an asciicast, for a web page',
	size: 'The size of its screen (default: 120x35)',
	sizeAlone: '--size is the size of an asciicast: add --cast FILE.',
	badSize: (text: string) => `--size takes a size from 40x12 to 400x200, and "${text}" is not one.`,
	castOverRecording: (name: string) => `${name} is a recording. Give --cast another file.`,
	castWritten: (name: string) => `The asciicast is in ${name}.`,
	notClosed: 'The recording was not closed: it ends at its last whole line.',
};

const fr: typeof en = {
	console: 'Ouvre la console : sur la démo s’il n’y a aucun kubeconfig. Sans terminal, affiche l’état du cluster.',
	record: 'Enregistrer le cluster, pour « kubedrill replay »',
	isDemo: 'Aucun kubeconfig n’a été trouvé : voici la démo intégrée.',
	demoHint: 'Pour un cluster réel, définissez KUBECONFIG ou lancez « kind create cluster ».',
	status: 'Affiche une fois les nœuds, les zones, les taints et la répartition des pods.',
	groupBy: 'Grouper les nœuds selon ce label (par défaut : la zone)',
	replay: 'Relit un enregistrement fait avec --record : dans la console sur un terminal, en chronologie sinon.',
	speed: 'Accélérer la lecture d’autant (par défaut : 1)',
	badSpeed: (text) => `--speed attend un nombre de 0.1 à 1000, et « ${text} » n’en est pas un.`,
	cast: 'Écrire la relecture dans ce fichier au format asciicast, pour une page web',
	size: 'La taille de son écran (par défaut : 120x35)',
	sizeAlone: '--size est la taille d’un asciicast : ajoutez --cast FICHIER.',
	badSize: (text) => `--size attend une taille de 40x12 à 400x200, et « ${text} » n’en est pas une.`,
	castOverRecording: (name) => `${name} est un enregistrement. Donnez un autre fichier à --cast.`,
	castWritten: (name) => `L’asciicast est dans ${name}.`,
	notClosed: 'L’enregistrement n’a pas été clos : il s’arrête à sa dernière ligne entière.',
};

export const words = inLanguage(en, fr);
