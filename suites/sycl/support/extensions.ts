import { expect, forEvery, type SyclRoot } from 'infocheck';
import { checkValue } from './functions.ts';

/** Declares that `has_extension` of a platform or device agrees with its list. */
export function checkHasExtension(root: SyclRoot): void {
  const rule =
    'has_extension is true of each name that the extensions descriptor lists, and false of a part of one or of an unknown name.';
  const titles = { 'wrong-value': `${root.name}::has_extension() disagrees with the list of extensions` };
  checkValue(root, root.name, 'has_extension', { rule, titles }, () => {
    const listed = root.reported<string[]>('extensions');
    const names = listed.value.filter((name) => /^\w+$/.test(name));
    // A platform without a device has none.
    const isDue = root.name === 'device' || root.deviceCount > 0;
    const parts = names.slice(0, 1).flatMap((name) => [name.slice(0, -1), name.slice(1)]);
    const cases: [kind: string, name: string][] = [
      ['unknown', 'cl_no_such_extension'],
      ...names.map((name): [string, string] => ['listed', name]),
      ...parts
        .filter((part) => part && !names.includes(part))
        .map((part): [string, string] => ['part-of-a-name', part]),
    ];
    return forEvery(cases, async ([kind, name]) => {
      const answer = await root.call('has_extension', name);
      if (kind === 'listed') expect(answer, 'the list has it').given(listed).to.equal(isDue);
      else expect(answer, 'that is the name of no extension').to.equal(false);
    });
  });
}
