// The kinds that bear on placement: the state holds these and no others. Each file here exports kinds alone.
export * from './core.ts';
export * from './policies.ts';
export * from './storage.ts';
export * from './workloads.ts';
