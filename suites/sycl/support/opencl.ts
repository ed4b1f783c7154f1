/** Holds a descriptor against the OpenCL query that means the same. */
import { isDeepStrictEqual } from 'node:util';
import { allOf, check, fail, forEvery, show } from 'infocheck';
import type { Descriptor, Fact, SyclAnswer, SyclObject, Value } from 'infocheck';

/** Turns OpenCL's answer into the form of SYCL's. */
type Translation = (answer: Value, descriptor: Descriptor) => Value;

/** The enumerators whose OpenCL names an answer holds. */
function enumerators(answer: Value, descriptor: Descriptor): string[] {
  const members = Object.entries(descriptor.enumerators ?? {});
  return members.filter(([, name]) => name && [answer].flat().includes(name)).map(([member]) => member);
}

const TRANSLATIONS: Record<NonNullable<NonNullable<Descriptor['opencl']>['reading']>, Translation> = {
  'first-name': (answer, descriptor) => enumerators(answer, descriptor)[0] ?? answer,
  words: (answer) => String(answer).split(' ').filter(Boolean),
  semicolons: (answer) =>
    String(answer)
      .split(';')
      .map((name) => name.trim())
      .filter(Boolean),
  // OpenCL's first dimension is SYCL's last.
  reversed: (answer, { element }) =>
    [answer]
      .flat()
      .slice(0, Number(element.at(-1)))
      .reverse(),
  // Without sub-groups, a work-group is one.
  'at-least-one': (answer) => answer || 1,
  'as-is': (answer, descriptor) => (descriptor.enumerators ? enumerators(answer, descriptor) : answer),
};

function translated(answer: Value, descriptor: Descriptor): Value {
  return TRANSLATIONS[descriptor.opencl?.reading ?? 'as-is'](answer, descriptor);
}

/** How a value differs from the expected one, in words. Each member of a list is a case of its own. */
function differences(value: Value, expected: Value, { isArray }: Descriptor): [member: Value, string][] {
  if (!isArray) return [[null, isDeepStrictEqual(value, expected) ? '' : `is ${show(value)}`]];
  const [own, due] = [[value].flat(), [expected].flat()];
  const wordsFor = (one: Value): string => `${own.includes(one) ? 'has' : 'lacks'} ${show([one])}`;
  return [...new Set([...due, ...own])].map((one) => [
    one,
    own.includes(one) === due.includes(one) ? '' : wordsFor(one),
  ]);
}

/** Leaves out what is not OpenCL's to say: a runtime's own extensions and enumerators, and SYCL's minimums. */
function comparable(value: Value, descriptor: Descriptor): Value {
  const { enumerators: members, opencl } = descriptor;
  if (!descriptor.isArray) return opencl?.reading === 'at-least-one' ? value || 1 : value;
  const isFromOpencl = (member: string): unknown =>
    members ? members[member] : opencl?.reading === 'words' ? /^cl(es)?_/.test(member) : member;
  return [value]
    .flat()
    .map((member) => (typeof member === 'string' ? member.trim() : member))
    .filter((member) => isFromOpencl(String(member)));
}

/** What to add to a failure of this answer, if the driver gave the runtime the same. */
export async function passThroughNote(
  own: SyclAnswer,
  object: SyclObject,
  descriptor: Descriptor,
): Promise<string> {
  if (!descriptor.opencl || !own.isDeclared) return '';
  const { query } = descriptor.opencl;
  const error = await object.openclError(query);
  const note = (how: string): string => `. This passes through from the OpenCL driver, whose ${query} ${how}`;
  if (own.thrown) return error ? note(`fails too: ${error}`) : '';
  const fact = await object.openclFact(query).catch(() => undefined);
  if (!fact) return '';
  const isSame = [fact.value, translated(fact.value, descriptor)].some((theirs) =>
    differences(own.value, theirs, descriptor).every(([, words]) => !words),
  );
  return isSame ? note('says the same') : '';
}

/** `read` gives the SYCL answer of the object, which exists where `applies` holds. */
export function checkAgainstOpencl(
  object: SyclObject,
  descriptor: Descriptor,
  read: () => Fact | Promise<Fact>,
  applies = 'opencl',
): void {
  if (!descriptor.opencl) return;
  const { query, when, advisory, hardware } = descriptor.opencl;
  const twin = hardware
    ? ' On another backend it should say what OpenCL says of a GPU of the same model.'
    : '';
  const rule = {
    rule: `On the OpenCL backend, ${descriptor.name} ${advisory ? 'should say' : 'says'} what ${query} says.${twin}`,
    impact:
      'A program sees another device through SYCL than through OpenCL, and may leave some of it unused or ask too much of it.',
    spec: descriptor.link,
    titles: {
      'wrong-value': `info::${descriptor.object}::${descriptor.name.replace(/<.*/, '')} differs from what OpenCL says`,
    },
    when: allOf(hardware ? '(opencl || opencl-twin)' : applies, when, descriptor.extension),
    advisory: advisory || descriptor.advisory || '!opencl',
  };
  check(`opencl/${descriptor.name}`, rule, async () => {
    const own = await read();
    const theirs = await object.openclFact(query);
    const expected = comparable(translated(theirs.value, descriptor), descriptor);
    const found = differences(comparable(own.value, descriptor), expected, descriptor);
    const due = descriptor.isArray ? {} : { expected: { oneOf: [expected] } };
    const cited = { citations: own.citations.map((citation) => ({ ...citation, ...due })) };
    if (found.length === 0) return;
    return forEvery(
      found,
      ([, words]) => {
        if (words)
          fail(
            `${own.description} ${words}, but ${theirs.description} is ${show(theirs.value)}`,
            cited,
            theirs,
          );
      },
      // A number may be the host's.
      ([member]) => (typeof member === 'string' ? member : undefined),
    );
  });
}
