// Forecasts, audits, plans, and the changes that follow them.
import {accord, compte, counted, duration, duree, liste, listed} from '../grammar.ts';
import {inLanguage} from '../language.ts';

const en = {
	heading: (what: string, mode: string, name: string) => `${what} on ${mode} ${name}`,
	labelled: (label: string, text: string) => `${label}: ${text}`,
	listed,
	semicolon: '; ',
	meanings: {
		safe: 'it completes, and every workload keeps running',
		degraded: 'it completes, but does harm',
		blocked: 'it never completes',
		unknown: 'it cannot be called safe',
	},
	fates: {blocked: 'blocked', lost: 'lost', stuck: 'stuck', pending: 'pending', moved: 'moved', stays: 'stays'},
	counts: (count: number, word: string) => `${count} ${word === 'stays' ? 'staying' : word}`,
	pods: (count: number, fates: string) => (count > 0 ? `${counted(count, 'pod')}: ${fates}.` : 'No pod is affected.'),
	more: (count: number) => `and ${count} more`,
	note: 'Note',
	fix: 'Fix',
	cost: 'Cost',
	reverts: (tool: string, name: string) =>
		`${tool} (${name}) reverts this at ${tool === 'Helm' ? 'the next upgrade' : 'its next sync'}.`,
	patchSource: (patch: string) => `To keep it, put in the manifest: ${patch}`,
	deleteSource: 'To keep it, remove the manifest too.',
	destinations: 'Pods, with likely destinations',
	podColumns: ['Fate', 'Pod', 'Node', 'Reason'],
	readyPods: 'Ready pods',
	readiness: (now: number, lowest: number, end: number, desired: number) =>
		`${now} now, ${lowest} at the lowest, ${end} of ${desired} at the end`,
	none: 'none',
	draining: (nodes: readonly string[]) => `draining ${listed(nodes)}`,
	losing: (zones: readonly string[]) => `losing zone ${listed(zones)}`,
	when: (places: string) => `When ${places}.`,
	moreFindings: (count: number) => `And ${count} more, which -o json and --report list.`,
	eachNode: (count: number) => `Draining each of ${counted(count, 'node')}`,
	eachZone: (count: number) => `Losing each of ${counted(count, 'zone')}`,
	worstFirst: 'The findings follow, most harmful first.',
	noZone: 'No node names a zone.',
	unproven: (count: number) =>
		`Fixes were not looked for in ${counted(count, 'finding')}; "kubedrill forecast" finds them for one node or zone.`,
	drains: 'Node drains',
	losses: 'Zone losses',
	name: 'Name',
	plan: (nodes: number, waves: number, time: number) =>
		`${counted(nodes, 'node')} in ${counted(waves, 'wave')}: about ${duration(time)}, plus the work on each wave.`,
	noWave: 'There is no node to drain.',
	waveColumns: ['Wave', 'Nodes'],
	noOrder: (count: number) => `No order drains ${counted(count, 'node')} safely`,
	howToAccept: '--accept WORKLOAD or --accept CAUSE admits a risk.',
	accepted: 'Accepted risks',
	warnings: 'Warnings',
	progress: {blocked: 'blocked', evicted: 'evicted', gone: 'gone', skipped: 'skipped'},
	noWayBack: 'Evictions and deletions cannot be undone, and pods do not move back.',
	claimsAreLost: 'Deleted claims are lost for good: no undo brings their data back.',
	uncordonsInUse: (node: string, id: string, title: string) =>
		`This uncordons ${node}, which run ${id} (${title}) has in hand and may still be working on.`,
};

const pluriels: Readonly<Record<string, string>> = {'en attente': 'en attente', reste: 'restent'};

const fr: typeof en = {
	heading: (what, mode, name) => `${what} sur ${name} (${mode})`,
	labelled: (label, text) => `${label} : ${text}`,
	listed: liste,
	semicolon: ' ; ',
	meanings: {
		safe: 'l’opération aboutit, et chaque workload continue de tourner',
		degraded: 'l’opération aboutit, mais fait des dégâts',
		blocked: 'l’opération n’aboutit jamais',
		unknown: 'on ne peut pas affirmer que l’opération est sûre',
	},
	fates: {blocked: 'bloqué', lost: 'perdu', stuck: 'coincé', pending: 'en attente', moved: 'déplacé', stays: 'reste'},
	counts: (count, word) => compte(count, word, pluriels[word]),
	pods: (count, fates) => (count > 0 ? `${compte(count, 'pod')} : ${fates}.` : 'Aucun pod n’est touché.'),
	more: (count) => `et ${compte(count, 'autre')}`,
	note: 'Remarque',
	fix: 'Correctif',
	cost: 'Coût',
	reverts: (tool, name) =>
		`${tool} (${name}) l’annulera à la prochaine ${tool === 'Helm' ? 'mise à niveau' : 'synchronisation'}.`,
	patchSource: (patch) => `Pour le garder, mettez dans le manifeste : ${patch}`,
	deleteSource: 'Pour le garder, supprimez aussi le manifeste.',
	destinations: 'Pods, et leur destination probable',
	podColumns: ['Sort', 'Pod', 'Nœud', 'Raison'],
	readyPods: 'Pods prêts',
	readiness: (now, lowest, end, desired) => `${now} maintenant, ${lowest} au plus bas, ${end} sur ${desired} à la fin`,
	none: 'aucun',
	draining: (nodes) => `drain de ${liste(nodes)}`,
	losing: (zones) => `perte ${accord(zones.length, 'de la zone', 'd’une des zones')} ${liste(zones)}`,
	when: (places) => `En cas de ${places}.`,
	moreFindings: (count) => `Et ${compte(count, 'autre')}, à voir avec -o json ou --report.`,
	eachNode: (count) => `Drain de chaque nœud (${count})`,
	eachZone: (count) => `Perte de chaque zone (${count})`,
	worstFirst: 'Voici les constats, du plus grave au moins grave.',
	noZone: 'Aucun nœud n’indique de zone.',
	unproven: (count) =>
		`Aucun correctif n’a été cherché pour ${compte(count, 'constat')} ; « kubedrill forecast » en trouve pour un nœud ou une zone.`,
	drains: 'Drains de nœuds',
	losses: 'Pertes de zones',
	name: 'Nom',
	plan: (nodes, waves, time) =>
		`${compte(nodes, 'nœud')} en ${compte(waves, 'vague')} : environ ${duree(time)}, plus le travail sur chaque vague.`,
	noWave: 'Il n’y a aucun nœud à drainer.',
	waveColumns: ['Vague', 'Nœuds'],
	noOrder: (count) => `Aucun ordre ne permet de drainer ${compte(count, 'nœud')} sans risque`,
	howToAccept: '--accept WORKLOAD ou --accept CAUSE permet d’accepter un risque.',
	accepted: 'Risques acceptés',
	warnings: 'Avertissements',
	progress: {blocked: 'bloqué', evicted: 'évincé', gone: 'parti', skipped: 'ignoré'},
	noWayBack: 'Évictions et suppressions ne s’annulent pas, et les pods ne reviennent pas à leur place.',
	claimsAreLost: 'Les PVC supprimés sont perdus pour de bon : aucune annulation ne rend leurs données.',
	uncordonsInUse: (node, id, title) =>
		`Ceci décordonne ${node}, que l’exécution ${id} (${title}) a pris en charge et sur lequel elle travaille peut-être encore.`,
};

export const words = inLanguage(en, fr);
