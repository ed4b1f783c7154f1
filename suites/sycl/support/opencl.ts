/** Holds a descriptor against the OpenCL query that means the same. */
import { isDeepStrictEqual } from 'node:util';
import { check, fail, show, syclEnums, unsupported } from 'infocheck';
import type { Counterpart, Descriptor, SyclRoot, Value } from 'infocheck';

type Reading = (answer: Value, descriptor: Descriptor) => Value;

/** The enumerators whose OpenCL names an answer holds. */
function enumerators(answer: Value, { element }: Descriptor): string[] {
  const members = Object.entries(syclEnums[element] ?? {});
  return members.filter(([, name]) => name && [answer].flat().includes(name)).map(([member]) => member);
}

const READINGS: Record<NonNullable<Counterpart['reading']>, Reading> = {
  'first-name': (answer, descriptor) => enumerators(answer, descriptor)[0] ?? answer,
  words: (answer) => String(answer).split(' ').filter(Boolean),
  semicolons: (answer) => String(answer).split(';').filter(Boolean),
  // OpenCL's first dimension is SYCL's last.
  reversed: (answer, { element }) =>
    [answer]
      .flat()
      .slice(0, Number(element.at(-1)))
      .reverse(),
  // Without sub-groups, a work-group is one.
  'at-least-one': (answer) => answer || 1,
  'as-is': (answer, descriptor) =>
    descriptor.element in syclEnums ? enumerators(answer, descriptor) : answer,
};

const isSet = ({ type }: Descriptor): boolean => type.startsWith('std::vector');

function translated(answer: Value, descriptor: Descriptor): Value {
  return READINGS[descriptor.opencl?.reading ?? 'as-is'](answer, descriptor);
}

/** In words; empty if there is none. */
function difference(value: Value, expected: Value, descriptor: Descriptor): string {
  if (!isSet(descriptor)) return isDeepStrictEqual(value, expected) ? '' : `is ${show(value)}`;
  const beyond = (some: Value, others: Value): Value[] =>
    [some].flat().filter((member) => ![others].flat().includes(member));
  const [lacking, extra] = [beyond(expected, value), beyond(value, expected)];
  return [lacking.length > 0 && `lacks ${show(lacking)}`, extra.length > 0 && `has ${show(extra)}`]
    .filter(Boolean)
    .join(' and ');
}

/** Leaves out the members that OpenCL has no name for. */
function comparable(value: Value, descriptor: Descriptor): Value {
  const members = syclEnums[descriptor.element];
  if (!isSet(descriptor)) return value;
  return [value].flat().filter((member) => (members ? members[String(member)] : member !== ''));
}

/** What to add to a failure of this descriptor, if the driver gave the runtime the same. */
export function passThroughNote(root: SyclRoot, descriptor: Descriptor): string {
  const query = descriptor.opencl?.query;
  if (!query) return '';
  const [own, theirs, error] = [root.answer(descriptor.name), root.opencl(query), root.openclError(query)];
  const note = (how: string): string => `. This passes through from the OpenCL driver, whose ${query} ${how}`;
  if (own.thrown) return error ? note(`gives ${error}`) : '';
  const isSame = theirs && !difference(own.value, translated(theirs.value, descriptor), descriptor);
  return isSame ? note('says the same') : '';
}

export function checkAgainstOpencl(root: SyclRoot, descriptor: Descriptor): void {
  if (!descriptor.opencl) return;
  const { query, when, advisory } = descriptor.opencl;
  const rule = {
    rule: `On the OpenCL backend, ${descriptor.name} says what ${query} says.`,
    spec: descriptor.link,
    when: ['opencl', when, descriptor.extension].filter(Boolean).join(' && '),
    advisory: advisory || descriptor.extension,
  };
  check(`opencl/${descriptor.name}`, rule, () => {
    const own = root.reported(descriptor.name);
    const theirs = root.opencl(query) ?? unsupported(`needs the OpenCL driver's answer to ${query}`);
    const found = difference(
      comparable(own.value, descriptor),
      translated(theirs.value, descriptor),
      descriptor,
    );
    if (found)
      fail(
        `${own.description} ${found}, but the OpenCL driver's ${query} is ${show(theirs.value)}`,
        own,
        theirs,
      );
  });
}
