// What is read of a pod only to derive a figure from it. None of it is kept.
import {each, required} from './declare.ts';
import {boolean, count, integer, text, verbatim} from './rules.ts';

const reference = {name: text, optional: boolean};

const handler = each({host: text}, 'httpGet', 'tcpSocket');
const hook = {...handler, exec: {command: [verbatim]}, sleep: {seconds: count}};

const security = {
	runAsNonRoot: boolean,
	runAsUser: integer,
	seLinuxOptions: each(text, 'user', 'role', 'type'),
	windowsOptions: {hostProcess: boolean},
	...each({type: text}, 'seccompProfile', 'appArmorProfile'),
};

export const containerDetails = {
	env: [{...each(verbatim, 'name', 'value'), valueFrom: each(reference, 'configMapKeyRef', 'secretKeyRef')}],
	envFrom: [each(reference, 'configMapRef', 'secretRef')],
	volumeMounts: [{name: text, readOnly: boolean}],
	...each({...handler, initialDelaySeconds: count}, 'readinessProbe', 'startupProbe', 'livenessProbe'),
	lifecycle: each(hook, 'preStop', 'postStart'),
	securityContext: {
		...security,
		...each(boolean, 'privileged', 'allowPrivilegeEscalation', 'readOnlyRootFilesystem'),
		capabilities: each([text], 'add', 'drop'),
		procMount: text,
	},
};

export const volumeDetails = {
	secret: {secretName: text, optional: boolean, defaultMode: integer},
	configMap: {...reference, defaultMode: integer},
	projected: {sources: [each(reference, 'secret', 'configMap')], defaultMode: integer},
	csi: {driver: text, nodePublishSecretRef: {name: text}},
	azureFile: {secretName: text},
	flexVolume: {secretRef: {name: text}},
};

/** Enough to tell where a claim's volume may be made. */
export const claimWishes = {accessModes: [text], storageClassName: verbatim};

export const ephemeralDetails = {volumeClaimTemplate: {spec: claimWishes}};

export const hostPathDetails = each(text, 'path', 'type');

export const podDetails = {
	securityContext: {...security, sysctls: [{name: required(text)}]},
	...each(boolean, 'hostPID', 'hostIPC'),
	...each(text, 'serviceAccount', 'dnsPolicy'),
	os: {name: text},
	workloadRef: {name: text},
	schedulingGroup: {podGroupName: text},
};
