/** What platforms and devices report twice: as text, and with numeric versions. */
import { check, expect, queryNamed, registeredExtensions } from 'infocheck';
import type { OpenclRoot, QueryName } from 'infocheck';
import { expectNone, lackingFrom, membersOf, releaseIn, repeatedIn, type NameVersion } from './reported.ts';

/** The characters that a cl_name_version has room for. */
const LONGEST_NAME = 63;

export interface VersionedList {
  text: QueryName;
  versioned: QueryName;
  covers: string[];
  /** How the text writes an entry; by default, as its name. */
  spell?(entry: NameVersion): string;
}

export function checkVersionedList(root: OpenclRoot, list: VersionedList): void {
  const { text, versioned, covers, spell = ({ name }: NameVersion): string => name } = list;
  const rule = `${versioned} has the entries of ${text}, each once, and no others.`;
  check(`agrees/${versioned}`, { rule, spec: versioned, when: queryNamed(versioned).when, covers }, () => {
    const entries = root.reported(versioned);
    const names = (entries.value as NameVersion[]).map(spell);
    expectNone(repeatedIn(names), `${versioned} must not repeat an entry, but repeats`, entries);
    const members = membersOf(root, text);
    const written = members.value.map((member) => String(member).slice(0, LONGEST_NAME));
    expectNone(lackingFrom(names, written), `${versioned} lacks what ${text} lists`, entries, members);
    expectNone(lackingFrom(written, names), `${text} lacks what ${versioned} lists`, entries, members);
  });
  const once = { rule: `${text} gives each name once.`, spec: text, when: queryNamed(text).when };
  check(`no-repeats/${text}`, { ...once, advisory: true }, () => {
    const members = membersOf(root, text);
    expectNone(repeatedIn(members.value), `${text} repeats`, members);
  });
}

export function checkNumericVersion(
  root: OpenclRoot,
  numeric: QueryName,
  text: QueryName,
  covers: string,
): void {
  const rule = `${numeric} has the major and minor version of ${text}.`;
  check(
    `agrees/${numeric}`,
    { rule, spec: numeric, when: queryNamed(numeric).when, covers: [covers] },
    () => {
      const [packed, written] = [numeric, text].map((name) =>
        root.reported(name).as('the version in', (version) => releaseIn(String(version))),
      );
      expect(packed).to.equal(written);
    },
  );
}

export function checkExtensionNames(root: OpenclRoot, list: QueryName): void {
  const rule =
    'Extensions are named cl_TAG_NAME, or cles_khr_NAME in the embedded profile; cl_khr_ names are registered.';
  const spec = 'naming-convention-for-optional-extensions';
  check(`names/${list}`, { rule, spec, advisory: true, covers: ['EXT-04', 'EXT-05'] }, () => {
    const members = membersOf(root, list);
    const names = members.value.map(String);
    const form = root.has('full-profile') ? /^cl_[a-z\d]+_\w+$/i : /^cl(es)?_[a-z\d]+_\w+$/i;
    expectNone(
      names.filter((name) => !form.test(name)),
      `${list} has names that are not cl_TAG_NAME`,
      members,
    );
    const khronos = names.filter((name) => name.startsWith('cl_khr_'));
    expectNone(lackingFrom(registeredExtensions, khronos), `${list} has unregistered Khronos names`, members);
  });
}

/** A platform has each of these lists as the intersection of its devices'. */
export const SHARED_LISTS = [
  ['SEMAPHORE_TYPES_KHR', 'PLAT-18'],
  ['SEMAPHORE_IMPORT_HANDLE_TYPES_KHR', 'PLAT-19'],
  ['SEMAPHORE_EXPORT_HANDLE_TYPES_KHR', 'PLAT-19'],
  ['EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR', 'PLAT-20'],
] as const;
