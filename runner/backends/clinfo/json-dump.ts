/**
 * Reads `clinfo --json` key by key, since it is often no JSON: clinfo leaves some errors unquoted, drivers
 * print into the middle of it, and pastes stop short.
 */
import { createScanner } from 'jsonc-parser';
import type { Query } from '../../catalogue/model.ts';
import { findQuery } from '../../catalogue/opencl.ts';
import { refuseTooMany, type Dump, type DumpedPlatform, type Entry } from './dump.ts';

const KEY = /"(?:(CL_\w{1,99})"\s{0,99}:|(platforms|devices|online|offline)"\s{0,99}:\s{0,99}\[)/g;
const END_OF_DEVICES = /\][\s>]*\}[\s>]*\]/;

/** Lists that have one key for each version of a language. */
const REPEATING_KEYS = ['CL_DEVICE_OPENCL_C_ALL_VERSIONS', 'CL_DEVICE_ILS_WITH_VERSION'];

interface Leaf {
  /** The keys that lead to it. */
  path: string[];
  text: string;
}

/** The strings, numbers and booleans of the value that starts `source`, or nothing if it is damaged. */
function leavesOf(source: string): Leaf[] | undefined {
  const scanner = createScanner(source, true);
  const next = (): string => {
    scanner.scan();
    const token = source.substr(scanner.getTokenOffset(), scanner.getTokenLength());
    return scanner.getTokenError() ? '' : token;
  };
  const leaves: Leaf[] = [];
  const path: string[] = [];
  let token = next();
  do {
    const [current, text] = [token, scanner.getTokenValue()];
    token = next();
    if (current === '{' || current === '[') path.push('');
    else if (current === '}' || current === ']') path.pop();
    else if (token === ':') [path[path.length - 1], token] = [text.trim(), next()];
    else if (/^(?:"|-?\d|true$|false$)/.test(current)) leaves.push({ path: path.slice(0, 2), text });
    else if (current !== ',') return undefined;
  } while (path.length > 0);
  const isOpenEnded = /^\s*-?\d/.test(source) && token !== ',' && token !== '}';
  return isOpenEnded ? undefined : leaves;
}

function textOf(query: Query, leaves: Leaf[]): string {
  if (leaves[0]?.path.length === 0) return leaves[0].text;
  const numbers = leaves.filter(({ path }) => path.at(-1) === 'raw' && path.length > 0);
  if (query.type !== 'cl_name_version[]') return numbers[0]?.text ?? leaves.map(({ text }) => text).join(',');
  return numbers.map(({ path, text }) => `${path[0]}:0x${Number(text).toString(16)}`).join(' ');
}

/** Programs such as jq keep one of several equal keys, and may round an integer above 2^53. */
function survivesRewriting(query: Query, leaves: Leaf[]): boolean {
  const names = leaves.filter(({ path }) => path[1] === 'raw').map(({ path }) => path[0]);
  if (REPEATING_KEYS.includes(query.name)) return names.length === 0 || new Set(names).size < names.length;
  return (
    query.type === 'string' || !leaves.some(({ text }) => /^\d{15,19}00$|^[\d.]{1,30}e\+\d+$/.test(text))
  );
}

function entriesOf(query: Query, source: string, line: number, isRewritten: boolean): Entry[] {
  const start = source.trimStart();
  if (start.startsWith('<')) return [{ query, line, text: start }];
  const leaves = leavesOf(source);
  if (leaves && isRewritten && !survivesRewriting(query, leaves)) return [];
  return [{ query, line, text: leaves && textOf(query, leaves), isQuoted: true }];
}

export function looksLikeJsonDump(text: string): boolean {
  return /"platforms"\s{0,99}:\s{0,99}\[|"CL_(?:PLATFORM|DEVICE)_NAME"\s{0,99}:/.test(text);
}

export function readJsonDump(text: string): Dump {
  const platforms: DumpedPlatform[] = [];
  const gaps: string[] = [];
  const lineAt = lineCounter(text);
  const seen = { descriptions: 0, deviceLists: 0, devices: 0, lastDeviceList: -1 };
  const platformAt = (index: number): DumpedPlatform => (platforms[index] ??= { entries: [], devices: [] });
  let current: Entry[] | undefined;
  let isOffline = false;
  const keys = text.matchAll(KEY);
  for (let key = keys.next().value, next; key; key = next) {
    next = keys.next().value;
    const [found, name = '', list] = key;
    if (list) {
      [current, isOffline] = [undefined, list === 'offline'];
      if (list === 'online') [seen.deviceLists, seen.lastDeviceList] = [seen.deviceLists + 1, key.index];
      continue;
    }
    const query = findQuery(name);
    if (isOffline || (query?.object !== 'platform' && query?.object !== 'device')) continue;
    const opensObject = text
      .slice(Math.max(0, key.index - 99), key.index)
      .trimEnd()
      .endsWith('{');
    if (
      !current ||
      opensObject ||
      (name.endsWith('_NAME') && current.some((entry) => entry.query === query))
    ) {
      if (query.object === 'platform') {
        current = platformAt(seen.descriptions++).entries;
      } else {
        platformAt(Math.max(0, seen.deviceLists - 1)).devices.push((current = []));
        seen.devices++;
      }
    }
    refuseTooMany(Math.max(seen.descriptions, seen.deviceLists) + seen.devices);
    const source = text.slice(key.index + found.length, next?.index);
    current.push(...entriesOf(query, source, lineAt(key.index), !found.endsWith('" :')));
  }
  const isWhole = seen.lastDeviceList >= 0 && END_OF_DEVICES.test(text.slice(seen.lastDeviceList));
  if (!isWhole) {
    const last = current?.at(-1);
    if (last && last.text === undefined) current?.pop();
    gaps.push(
      `the dump is cut short on line ${lineAt(text.trimEnd().length)}${last ? `, at ${last.query.name}` : ''}`,
    );
  }
  const counted = seen.deviceLists - Number(!isWhole);
  return {
    platforms: platforms.flatMap((platform, index) =>
      index < counted ? { ...platform, deviceCount: platform.devices.length } : platform,
    ),
    isInOrder: seen.descriptions >= seen.deviceLists && seen.descriptions > 0,
    gaps,
  };
}

/** For offsets in rising order. */
function lineCounter(text: string): (offset: number) => number {
  let [line, lineEnd] = [1, text.indexOf('\n')];
  return (offset) => {
    for (; lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    return line;
  };
}
