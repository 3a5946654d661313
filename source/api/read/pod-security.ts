// The Pod Security Standards, after the checks of k8s.io/pod-security-admission.
import type {Labels} from '../objects.ts';
import type {WholeContainer, WholeSpec, WholeVolume} from './whole-spec.ts';

type Context = NonNullable<WholeContainer['securityContext']>;

/** A spec, with the security context of each container, and those with the pod's own. */
type Subject = {
	readonly spec: WholeSpec;
	readonly annotations: Labels | undefined;
	readonly containers: readonly WholeContainer[];
	readonly own: readonly Context[];
	readonly all: readonly Context[];
};

export type SecurityCheck = {
	/** Snapshots hold it. */
	readonly name: string;
	/** Only the restricted level has it. The others are part of the baseline too. */
	readonly isRestricted?: boolean;
	/** The minor version of the policy that brought it in. */
	readonly since?: number;
	/** The one that dropped it. */
	readonly until?: number;
	/** From 1.25 it spares a Windows pod. */
	readonly sparesWindows?: boolean;
	/** From 1.35 it spares a pod in a user namespace, at the lowest level that has it. */
	readonly sparesUserNamespaces?: boolean;
	readonly fails: (subject: Subject) => boolean | undefined;
};

const wordsIn = (text: string) => new Set(text.split(/\s+/));

const baselineCapabilities = wordsIn(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP
	SETGID SETPCAP SETUID SYS_CHROOT`);

/** By the minor version from which they are allowed. */
const safeSysctls = [
	[
		0,
		'kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies net.ipv4.ping_group_range net.ipv4.ip_unprivileged_port_start',
	],
	[27, 'net.ipv4.ip_local_reserved_ports'],
	[
		29,
		'net.ipv4.tcp_keepalive_time net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes',
	],
	[32, 'net.ipv4.tcp_rmem net.ipv4.tcp_wmem'],
	[37, 'net.ipv4.tcp_slow_start_after_idle net.ipv4.tcp_notsent_lowat'],
] as const;
const sysctlSafeFrom = new Map(safeSysctls.flatMap(([minor, names]) => names.split(' ').map((name) => [name, minor])));

const seLinuxTypes = wordsIn('container_t container_init_t container_kvm_t container_engine_t');
const allowedInVolumes = wordsIn(`name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim
	projected secret`);

const appArmorPrefix = 'container.apparmor.security.beta.kubernetes.io/';

/** The form from before 1.30, which still counts. */
const liftsAppArmor = (annotations: Labels) =>
	Object.keys(annotations).some(
		(key) => key.startsWith(appArmorPrefix) && !/^(?:$|runtime\/default$|localhost\/)/.test(annotations[key] ?? ''),
	);

const namesHost = (handler: WholeContainer['livenessProbe']) =>
	Boolean(handler?.httpGet?.host ?? handler?.tcpSocket?.host);

const probesHost = ({livenessProbe, readinessProbe, startupProbe, lifecycle}: WholeContainer) =>
	[livenessProbe, readinessProbe, startupProbe, lifecycle?.preStop, lifecycle?.postStart].some((each) =>
		namesHost(each),
	);

const hasOtherSource = (volume: WholeVolume) =>
	Object.keys(volume).some((field) => !allowedInVolumes.has(field) && volume[field as keyof WholeVolume]);

export const securityChecks: readonly SecurityCheck[] = [
	{name: 'privileged', fails: ({own}) => own.some(({privileged}) => privileged)},
	{name: 'hostNamespaces', fails: ({spec}) => [spec.hostNetwork, spec.hostPID, spec.hostIPC].includes(true)},
	{name: 'hostPath', fails: ({spec}) => spec.volumes?.some(({hostPath}) => hostPath)},
	{name: 'hostPort', fails: ({containers}) => containers.some(({ports}) => ports?.some(({hostPort}) => hostPort))},
	{name: 'hostProcess', fails: ({all}) => all.some(({windowsOptions}) => windowsOptions?.hostProcess)},
	{name: 'probeHost', since: 34, fails: ({containers}) => containers.some((container) => probesHost(container))},
	{
		name: 'capabilities.add',
		fails: ({own}) => own.some(({capabilities}) => capabilities?.add?.some((name) => !baselineCapabilities.has(name))),
	},
	{
		name: 'appArmorProfile',
		fails: ({all, annotations}) =>
			all.some(({appArmorProfile}) => appArmorProfile?.type === 'Unconfined') ||
			(annotations && liftsAppArmor(annotations)),
	},
	{
		name: 'seccompProfile.type',
		since: 19,
		fails: ({all}) => all.some(({seccompProfile}) => seccompProfile?.type === 'Unconfined'),
	},
	{
		name: 'seLinuxOptions',
		fails: ({all}) =>
			all.some(
				({seLinuxOptions: given}) =>
					given && (Boolean(given.user ?? given.role) || !seLinuxTypes.has(given.type ?? 'container_t')),
			),
	},
	{
		name: 'seLinuxOptions before 1.31',
		until: 31,
		fails: ({all}) => all.some(({seLinuxOptions}) => seLinuxOptions?.type === 'container_engine_t'),
	},
	{
		name: 'procMount',
		sparesUserNamespaces: true,
		fails: ({own}) => own.some(({procMount}) => procMount && procMount !== 'Default'),
	},
	{name: 'sysctls', fails: ({spec}) => spec.securityContext?.sysctls?.some(({name}) => !sysctlSafeFrom.has(name))},
	...safeSysctls.slice(1).map(([until]) => ({
		name: `sysctls before 1.${until}`,
		until,
		fails: ({spec}: Subject) => spec.securityContext?.sysctls?.some(({name}) => sysctlSafeFrom.get(name) === until),
	})),
	{name: 'volumes', isRestricted: true, fails: ({spec}) => spec.volumes?.some((volume) => hasOtherSource(volume))},
	{
		name: 'allowPrivilegeEscalation',
		isRestricted: true,
		since: 8,
		sparesWindows: true,
		fails: ({own}) => own.some((each) => each.allowPrivilegeEscalation !== false),
	},
	{
		name: 'capabilities',
		isRestricted: true,
		since: 22,
		sparesWindows: true,
		fails: ({own}) =>
			own.some(
				({capabilities: given}) =>
					!given?.drop?.includes('ALL') || given.add?.some((name) => name !== 'NET_BIND_SERVICE'),
			),
	},
	{
		name: 'runAsNonRoot',
		isRestricted: true,
		sparesUserNamespaces: true,
		fails: ({spec, own, all}) =>
			all.some(({runAsNonRoot}) => runAsNonRoot === false) ||
			own.some(({runAsNonRoot}) => !(runAsNonRoot ?? spec.securityContext?.runAsNonRoot)),
	},
	{
		name: 'runAsUser',
		isRestricted: true,
		since: 23,
		sparesUserNamespaces: true,
		fails: ({all}) => all.some(({runAsUser}) => runAsUser === 0),
	},
	{
		name: 'seccompProfile',
		isRestricted: true,
		since: 19,
		sparesWindows: true,
		fails: ({spec, own}) => own.some(({seccompProfile}) => !(seccompProfile ?? spec.securityContext?.seccompProfile)),
	},
];

const noContext: Context = {};

/** The checks that a spec fails. One that was pruned has lost what would meet the restricted level, and says itself. */
export function violationsOf(
	spec: WholeSpec,
	containers: readonly WholeContainer[],
	isPruned: boolean,
	annotations?: Labels,
): string[] {
	const own = containers.map(({securityContext}) => securityContext ?? noContext);
	const subject = {spec, annotations, containers, own, all: [spec.securityContext ?? noContext, ...own]};
	const isFailed = ({name, isRestricted, fails}: SecurityCheck) =>
		isPruned ? Boolean(spec.securityViolations?.includes(name)) || (!isRestricted && fails(subject)) : fails(subject);
	return securityChecks.filter((check) => isFailed(check)).map(({name}) => name);
}
