export const service = (name, {namespace = 'default', ...spec} = {}) => ({
	apiVersion: 'v1',
	kind: 'Service',
	metadata: {name, namespace},
	spec: {selector: {app: name}, ports: [{port: 443}], ...spec},
});

/** A webhook behind the Service `default/NAME`. Other options are the webhook's own fields. */
export const webhook = (name, {resources = ['pods'], operations = ['CREATE'], ...fields} = {}) => ({
	apiVersion: 'admissionregistration.k8s.io/v1',
	kind: 'ValidatingWebhookConfiguration',
	metadata: {name},
	webhooks: [
		{
			name: `${name}.example.com`,
			admissionReviewVersions: ['v1'],
			sideEffects: 'None',
			timeoutSeconds: 1,
			clientConfig: {service: {namespace: 'default', name}},
			rules: [{apiGroups: [''], apiVersions: ['v1'], operations, resources}],
			...fields,
		},
	],
});
