/** The checks of lists and versions that are the same for a platform and for a device. */
import { catalogue, check, expect, together, type Fact, type OpenclRoot, type QueryName } from 'infocheck';
import { expectAllIn, expectEach, expectNoRepeats, membersOf, releaseIn } from '../../support/lists.ts';
import type { NameVersion } from '../../support/lists.ts';

/** The characters that a cl_name_version has room for. */
const LONGEST_NAME = 63;

/** `spell` says how the text writes an entry; by default, as its name. */
export function checkVersionedList(
  root: OpenclRoot,
  text: QueryName,
  covers: string[],
  spell = ({ name }: NameVersion): string => name,
): void {
  const versioned = `${text.replace('IL_VERSION', 'ILS')}_WITH_VERSION` as QueryName;
  const rule = `${versioned} has the entries of ${text}, each once, and no others.`;
  const titles = { 'wrong-value': `${versioned} and ${text} do not list the same` };
  check(
    `agrees/${versioned}`,
    { rule, titles, spec: versioned, when: catalogue.query(versioned).when, covers },
    () => {
      const entries = root.reported(versioned);
      const names = (entries.value as NameVersion[]).map(spell);
      const members = membersOf(root, text);
      const written = members.value.map((member) => String(member).slice(0, LONGEST_NAME));
      return together({
        repeated: () => expectNoRepeats(names, `${versioned} must not repeat an entry, but repeats`, entries),
        lacking: () => expectAllIn(names, written, `${versioned} lacks what ${text} lists`, entries, members),
        extra: () => expectAllIn(written, names, `${text} lacks what ${versioned} lists`, entries, members),
      });
    },
  );
  const noRepeats = { rule: `${text} gives each name once.`, spec: text, when: catalogue.query(text).when };
  check(`no-repeats/${text}`, { ...noRepeats, advisory: true }, () => {
    const members = membersOf(root, text);
    return expectNoRepeats(members.value, `${text} repeats`, members);
  });
}

export function checkNumericVersion(root: OpenclRoot, numeric: QueryName, ...covers: string[]): void {
  const text = numeric.replace(/NUMERIC_|_KHR/g, '') as QueryName;
  const rule = `${numeric} has the major and minor version of ${text}.`;
  const titles = { 'wrong-value': `${numeric} and ${text} give different versions` };
  const versionIn = (name: QueryName): Fact =>
    root.reported(name).as('the version in', (one) => releaseIn(String(one)));
  check(
    `agrees/${numeric}`,
    { rule, titles, spec: numeric, when: catalogue.query(numeric).when, covers },
    () => expect(versionIn(numeric)).to.equal(versionIn(text)),
  );
}

export function checkExtensionNames(root: OpenclRoot, list: QueryName): void {
  const rule =
    'Extensions are named cl_TAG_NAME, or cles_khr_NAME in the embedded profile; cl_khr_ names are registered.';
  const spec = 'naming-convention-for-optional-extensions';
  const titles = { 'wrong-value': `${list} has malformed or unregistered names` };
  check(`names/${list}`, { rule, spec, titles, advisory: true, covers: ['EXT-04', 'EXT-05'] }, () => {
    const members = membersOf(root, list);
    const names = members.value.map(String);
    const form = root.has('full-profile') ? /^cl_[a-z\d]+_\w+$/i : /^cl(es)?_[a-z\d]+_\w+$/i;
    const khronos = names.filter((name) => name.startsWith('cl_khr_'));
    const registered = catalogue.extensions.map(({ name }) => name);
    return together([
      () =>
        expectEach(names, (name) => form.test(name), `${list} has names that are not cl_TAG_NAME`, members),
      () => expectAllIn(registered, khronos, `${list} has unregistered Khronos names`, members),
    ]);
  });
}
