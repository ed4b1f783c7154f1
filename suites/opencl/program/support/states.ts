/** What the sweep knows of a program. */
import { array, type Handle, type History, type Input } from 'infocheck';
import { hasTwoDevices, type Place, type Placed } from '../../support/places.ts';
import type { Program } from './programs.ts';
import { SOURCE, type Source } from './sources.ts';

export interface Way extends Placed, Source {
  from: 'source' | 'binary' | 'IL' | 'built-in kernel';
  /** Of a binary: its type, and the program that it is taken from. */
  binary?: Build['binary'];
  original?(): Program | Promise<Program>;
  /** The kernel that it has whatever the options. */
  kernel: string;
}

/** What a program has for one device. A binary is unknown once a build has failed where there was one. */
export interface Build {
  status: 'NONE' | 'SUCCESS' | 'ERROR';
  options: string;
  binary: 'NONE' | 'COMPILED_OBJECT' | 'LIBRARY' | 'EXECUTABLE' | 'unknown';
  hasSecondKernel?: boolean;
}

export interface State {
  /** One for each of its devices, in the order of its context. */
  builds: Build[];
  hadExecutable?: boolean;
  /** It cannot be built again. */
  isLinked?: boolean;
  /** The last build was refused for its options, and so may not count as a build. */
  wasRefused?: boolean;
}

export type SweptProgram = History<Way, State>;

/** A binary or a built-in kernel is loaded for the device under test alone, unless the other is its twin. */
const isForOwnDevice = ({ from, contextOf }: Way): boolean =>
  from !== 'source' && from !== 'IL' && contextOf !== 'two sub-devices';

export const devicesOf = (way: Way, { devices, own }: Place): Handle[] =>
  isForOwnDevice(way) ? [own] : devices;

export const listOf = (devices: Handle[]): Input[] => [devices.length, array('cl_device_id', devices)];

export function startOf(way: Way): State {
  const build: Build = { status: 'NONE', options: '', binary: way.binary ?? 'NONE' };
  return { builds: hasTwoDevices(way) && !isForOwnDevice(way) ? [build, build] : [build] };
}

export const isExecutable = ({ status, binary }: Build): boolean =>
  status === 'SUCCESS' && binary === 'EXECUTABLE';

export const hasPlainSource = ({ strings }: Way): boolean => strings.length === 1 && strings[0] === SOURCE;
