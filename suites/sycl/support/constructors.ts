/** The arguments that the constructors of contexts and queues share. */
import type { Dimensions, SyclDevice, SyclObject } from 'infocheck';

export interface Handled {
  /** The asynchronous handler, as the arguments that it adds. */
  handler: SyclObject[];
}

export const handlers = (device: SyclDevice): Dimensions<Handled>[string] => ({
  'without-a-handler': { handler: [] },
  'with-a-handler': { handler: [device.object('handler')] },
});

export function queueProperties(device: SyclDevice, isInOrder = false, isProfiled = false): SyclObject {
  const name = [isInOrder && 'in-order', isProfiled && 'profiling'].filter(Boolean).join('-');
  return device.object(name || 'no-properties');
}
