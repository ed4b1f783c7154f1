/**
 * Reads `clinfo --json` key by key, since it is often no JSON: clinfo leaves some errors unquoted, drivers
 * print into the middle of it, and pastes stop short.
 */
import { createScanner } from 'jsonc-parser';
import type { Query } from '../catalogue/model.ts';
import { findQuery } from '../catalogue/queries.ts';
import { refuseTooMany, type Dump, type Entry } from './dump.ts';

const KEY = /"(?:(CL_\w{1,99})"\s{0,99}:|(platforms|devices|online|offline)"\s{0,99}:\s{0,99}\[)/g;
const END_OF_DEVICES = /\]\s*\}\s*\]/;

/** Lists that have one key for each version of a language. */
const REPEATING_KEYS = ['CL_DEVICE_OPENCL_C_ALL_VERSIONS', 'CL_DEVICE_ILS_WITH_VERSION'];

interface Key {
  /** A query's, or that of one of clinfo's lists. */
  name: string;
  line: number;
  isFirstOfObject: boolean;
  /** clinfo alone puts a space before the colon. */
  isRewritten: boolean;
  /** The text up to the next key. */
  source: string;
}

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
    return scanner.getTokenError() ? '' : source.slice(scanner.getTokenOffset(), scanner.getPosition());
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
  // A number that nothing follows may have lost digits.
  const isOpenEnded = /^\s*-?\d/.test(source) && token !== ',' && token !== '}';
  return isOpenEnded ? undefined : leaves;
}

function textOf(query: Query, leaves: Leaf[]): string {
  if (leaves[0]?.path.length === 0) return leaves[0].text;
  const numbers = leaves.filter(({ path }) => path.at(-1) === 'raw');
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

function entriesOf(query: Query, { source, line, isRewritten }: Key): Entry[] {
  const start = source.trimStart();
  if (start.startsWith('<')) return [{ query, line, text: start }];
  const leaves = leavesOf(source);
  if (leaves && isRewritten && !survivesRewriting(query, leaves)) return [];
  return [{ query, line, text: leaves && textOf(query, leaves), isQuoted: true }];
}

export function looksLikeJsonDump(text: string): boolean {
  return /"(?:platforms|online)"\s{0,99}:\s{0,99}\[/.test(text);
}

function keysOf(text: string): Key[] {
  const matches = [...text.matchAll(KEY)];
  let line = 1;
  return matches.map(({ 0: found, 1: query, 2: list = '', index }, place) => {
    const before = text.slice(matches[place - 1]?.index ?? 0, index);
    line += before.split('\n').length - 1;
    return {
      name: query ?? list,
      line,
      isFirstOfObject: before.trimEnd().endsWith('{'),
      isRewritten: !found.endsWith('" :'),
      source: text.slice(index + found.length, matches[place + 1]?.index),
    };
  });
}

/** The n-th platform's devices are in the n-th `online` list. */
function objectsOf(keys: Key[]): { descriptions: Entry[][]; deviceLists: Entry[][][] } {
  const [descriptions, deviceLists]: [Entry[][], Entry[][][]] = [[], []];
  let current: Entry[] | undefined;
  let list: string | undefined;
  let records = 0;
  for (const key of keys) {
    if (!key.name.startsWith('CL_')) [list, current] = [key.name, undefined];
    if (key.name === 'online') refuseTooMany(deviceLists.push([]));
    const query = findQuery(key.name);
    const owner = list === 'online' ? deviceLists.at(-1) : descriptions;
    if (list === 'offline' || query?.object !== (list === 'online' ? 'device' : 'platform')) continue;
    // A driver's message may stand between the brace and the name.
    const isNextName = key.name.endsWith('_NAME') && current?.some((entry) => entry.query === query);
    if (!current || key.isFirstOfObject || isNextName) {
      current = [];
      owner?.push(current);
      refuseTooMany(++records);
    }
    current.push(...entriesOf(query, key));
  }
  return { descriptions, deviceLists };
}

export function readJsonDump(text: string): Dump {
  const keys = keysOf(text);
  const { descriptions, deviceLists } = objectsOf(keys);
  const isWhole = deviceLists.length > 0 && END_OF_DEVICES.test(text.slice(text.lastIndexOf('"online"')));
  const lastObject = deviceLists.at(-1)?.at(-1) ?? descriptions.at(-1);
  if (!isWhole && lastObject?.at(-1)?.text === undefined) lastObject?.pop();
  const wholeLists = deviceLists.length - Number(!isWhole);
  const last = keys.at(-1);
  return {
    platforms: Array.from({ length: Math.max(descriptions.length, deviceLists.length) }, (_, index) => ({
      entries: descriptions[index] ?? [],
      devices: deviceLists[index] ?? [],
      deviceCount: index < wholeLists ? deviceLists[index]?.length : undefined,
    })),
    isInOrder: descriptions.length >= deviceLists.length,
    gaps: isWhole ? [] : [`the dump is cut short on line ${last?.line}, at ${last?.name}`],
  };
}
