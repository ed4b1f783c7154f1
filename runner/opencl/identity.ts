import { DEVICE_TYPES } from '../report/model.ts';
import type { OpenclSubject } from './subject.ts';

/** What is asked before devices are selected. The name and version come first. */
export const IDENTITY = {
  platform: ['CL_PLATFORM_NAME', 'CL_PLATFORM_VERSION'],
  device: [
    'CL_DEVICE_NAME',
    'CL_DRIVER_VERSION',
    'CL_DEVICE_TYPE',
    'CL_DEVICE_MAX_COMPUTE_UNITS',
    'CL_DEVICE_VERSION',
  ],
};

/** Names a record after its values. */
export function identify({ record, features }: OpenclSubject, fallbackName: string): void {
  const [name, version] = IDENTITY[record.kind === 'platform' ? 'platform' : 'device'].map((query) =>
    features.wellFormed(query)?.toString(),
  );
  Object.assign(record, { name: name?.trim() || fallbackName, version });
  if (record.kind === 'device') record.type = DEVICE_TYPES.find(features.has);
}
