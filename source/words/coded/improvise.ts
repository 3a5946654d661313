import {liste, listed} from '../grammar.ts';

type Names = readonly string[];

export const en = {
	'action-edit': (name: string) => `Edit ${name}`,
	'action-create': (name: string) => `Create ${name}`,
	'action-add-node': (name: string, model: string) => `Add ${name}, a copy of ${model}`,
	'field-edit': (isSet: boolean): string => (isSet ? 'edited' : 'restored'),
	'field-removed': (isSet: boolean): string => (isSet ? 'deleted' : 'restored'),
	'changed-meanwhile': (name: string, fields: Names) =>
		`Conflict: ${name} has changed since it was read${fields.length > 0 ? ` (${listed(fields)})` : ''}, and was left as it is.`,
	'edit-overtaken': (name: string, fields: Names) =>
		`${name} was edited, and someone else has changed ${listed(fields)} since`,
	'edit-stays': (name: string, refusal: string) => `${name} stays as it was edited: ${refusal}`,
};

export const fr: typeof en = {
	'action-edit': (name) => `Modifier ${name}`,
	'action-create': (name) => `Créer ${name}`,
	'action-add-node': (name, model) => `Ajouter ${name}, copie de ${model}`,
	'field-edit': (isSet) => (isSet ? 'modifié' : 'rétabli'),
	'field-removed': (isSet) => (isSet ? 'supprimé' : 'rétabli'),
	'changed-meanwhile': (name, fields) =>
		`Conflit : ${name} a changé depuis sa lecture${fields.length > 0 ? ` (${liste(fields)})` : ''}, et reste tel quel.`,
	'edit-overtaken': (name, fields) =>
		`${name} avait été modifié, et quelqu’un d’autre a changé ${liste(fields)} depuis`,
	'edit-stays': (name, refusal) => `${name} reste tel qu’il a été modifié : ${refusal}`,
};
