/** The lists that a platform has as the intersection of its devices', less `CL_PLATFORM_` or `CL_DEVICE_`. */
import type { Rule } from 'infocheck';

export const SHARED_LISTS: [list: string, Partial<Rule>][] = [
  ['SEMAPHORE_TYPES_KHR', { covers: ['PLAT-18'] }],
  ['SEMAPHORE_IMPORT_HANDLE_TYPES_KHR', { covers: ['PLAT-19'] }],
  ['SEMAPHORE_EXPORT_HANDLE_TYPES_KHR', { covers: ['PLAT-19'] }],
  ['EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR', { covers: ['PLAT-20'] }],
];
