/** Takes out of a report what tells whose machine it came from. See docs/privacy.md. */
import { changeBytes, Digests, HEX, mapLeaves } from './digests.ts';
import { FAULTS } from './failure.ts';
import type { Report } from './model.ts';
import { holdingAny, PrivateText, type TextKind } from './private-text.ts';

const PROSE_FIELDS = ['problems', 'params', 'output', 'message', 'lastWords', 'detail', 'loadError'];
const DATA_FIELDS = ['evidence', 'values', 'partialValues', 'citations'];
/** Enough of an identifier to find it in a text that cuts it short or puts dashes in it. */
const START_OF_IDENTIFIER = 8;

function kindAt(keys: string[]): TextKind {
  if (keys.some((key) => PROSE_FIELDS.includes(key))) return 'prose';
  return keys.some((key) => DATA_FIELDS.includes(key)) ? 'data' : 'label';
}

/** An integer's bytes, such as a timestamp's, spell a short name only by chance. */
function isOfInteger([, at, field, key = '', ...rest]: string[], { devices }: Report): boolean {
  if (field !== 'evidence' || rest.at(-1) !== 'bytes') return false;
  const { type = '' } = (devices[Number(at)]?.evidence[key] ?? {}) as { type?: string };
  return /^(cl_u?(int|long)|size_t)$/.test(type);
}

/** The names by which a report's parts are known, which must stay as they are. */
function publicTextOf({ devices, results, queries }: Report): string {
  const records = devices.map(({ id, name, version, type, host, abi, features, evidence }) =>
    JSON.stringify([id, name, version, type, host, abi, features, Object.keys(evidence)]),
  );
  const lists = devices.flatMap(({ values }) =>
    Object.keys(queries).flatMap((query) => (queries[query]?.separator ? String(values[query]) : [])),
  );
  const ids = new Set(results.map(({ id }) => id));
  return [...records, ...lists, ...Object.keys(queries), ...ids, ...FAULTS].join(' ');
}

/** Walks the whole report, so that no field can be forgotten. */
function concealText(report: Report, digests: Digests): Report {
  let publicText: string | undefined;
  const privateText = new PrivateText(() => (publicText ??= publicTextOf(report)));
  const identifiers = [...digests.made.keys()].map((one) => one.slice(0, START_OF_IDENTIFIER));
  const suspect = holdingAny([...privateText.sought, ...identifiers]);
  const hide = (text: string, kind: TextKind): string => privateText.hide(digests.inText(text), kind);
  const hideLeaf = (leaf: unknown, keys: string[]): unknown => {
    if (typeof leaf !== 'string' || !suspect.test(leaf) || isOfInteger(keys, report)) return leaf;
    const kind = kindAt(keys);
    const isBytes = kind === 'data' && HEX.test(leaf);
    return isBytes ? changeBytes(digests.inText(leaf), (text) => hide(text, kind)) : hide(leaf, kind);
  };
  const hideKey = (key: string): string => (suspect.test(key) ? hide(key, 'data') : key);
  const concealed = mapLeaves(report, hideLeaf, [], hideKey);
  concealed.devices.forEach(({ evidence }, at) => {
    const original = report.devices[at]!.evidence;
    if (evidence === original) return;
    for (const [key, entry] of Object.entries(evidence))
      if (entry !== original[key]) evidence[key] = { ...(entry as object), masked: true };
  });
  return Object.assign(report, concealed);
}

/** Changes the report in place. A second time changes only what was added since. */
export function concealMachine(report: Report): Report {
  const digests = new Digests();
  for (const record of report.devices) digests.applyTo(record, report.queries);
  return concealText(report, digests);
}

/** Leaves UUIDs and their like as they are, for a user who asked for the values. */
export function concealNames(report: Report): Report {
  return concealText(report, new Digests());
}
