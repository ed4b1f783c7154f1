/** Judges a descriptor's type and value against its entry in the catalogue. */
import { check, conforms, descriptorsOf, fail, forEvery, show, syclEnums, syclRevision } from 'infocheck';
import { unsupported, untested, warn } from 'infocheck';
import type { Descriptor, DescriptorLimit, Rule, SyclAnswer, SyclRoot } from 'infocheck';
import { allOf, describeCondition, describeLack, not } from './conditions.ts';
import { checkAgainstOpencl, passThroughNote } from './opencl.ts';

/** How an extension's enumerators start. */
const EXTENSION_PREFIX = /^(ext|khr)_/;

const nameOf = ({ cpp }: Descriptor): string => cpp.replace('sycl::', '');

function describeLimit({ allowed, when, revision }: DescriptorLimit): string {
  const condition = [when && describeCondition(when), revision && `in revision ${revision}`]
    .filter(Boolean)
    .join(', ');
  return condition ? `${allowed} (${condition})` : allowed;
}

function isOfAnotherRevision({ revision }: DescriptorLimit): boolean {
  return revision !== undefined && (syclRevision() ?? revision) !== revision;
}

/** An implementation cannot be held to one revision unless the run names it. */
function isBinding({ advisory, revision }: DescriptorLimit): boolean {
  return !advisory && (revision === undefined || syclRevision() !== undefined);
}

/** An extension binds only an implementation that announces it. */
function advisoryOf({ advisory, extension }: Descriptor): Rule['advisory'] {
  return advisory || (extension && `!${extension}`);
}

function judgeMissing(
  answer: SyclAnswer<unknown>,
  { extension, advisory, sinceRevision }: Descriptor,
  root: SyclRoot,
): never {
  const message = answer.lack?.startsWith('the compiler')
    ? `${answer.description} cannot be asked; ${answer.lack}`
    : `${answer.description} is not declared, or the call does not take it`;
  if (extension && advisory) unsupported(`${message}; it is no part of SYCL`);
  if (extension && !root.holds(extension)) unsupported(`needs ${extension}`);
  if (!sinceRevision)
    fail(extension ? `${message}, although the implementation has ${extension}` : message, answer);
  const revision = syclRevision();
  if (revision && revision < sinceRevision) untested(`it is new in revision ${sinceRevision}`);
  return (revision ? fail : warn)(`${message}; revision ${sinceRevision} added it`, answer);
}

export function checkType(root: SyclRoot, descriptor: Descriptor): void {
  const { name, cpp, type, link, extension, advisory, sinceRevision } = descriptor;
  const condition = extension
    ? ` exactly with ${extension}`
    : sinceRevision
      ? ` from revision ${sinceRevision}`
      : '';
  const rule: Rule = {
    rule: `${nameOf(descriptor)} is declared${condition}, and both its return_type and what the call returns are ${type}.`,
    impact:
      'A program that asks for it does not compile, or gets a value of another type than it was written for.',
    spec: link,
    titles: {
      'wrong-value': `Descriptors that should give ${type} have another type`,
      ...(extension && { assertion: `Descriptors are declared although ${describeLack(extension)}` }),
    },
    // An experimental extension may change while its macro stays the same.
    advisory: cpp.includes('::experimental::') || advisoryOf(descriptor),
  };
  check(`type/${name}`, rule, async () => {
    const answer = await root.typeOf(descriptor);
    if (!answer.isDeclared) judgeMissing(answer, descriptor, root);
    const { declared, returned } = answer.value;
    if (!declared.includes(type))
      fail(`${answer.description}::return_type is ${declared[0]}; expected ${type}`, answer);
    if (!returned.includes(type))
      fail(`asking ${answer.description} returns ${returned[0]}; expected ${type}`, answer);
    // It cites nothing, since the descriptor itself is right.
    if (extension && !advisory && !root.holds(extension))
      warn(`${answer.description} is declared, but ${describeLack(extension)}`);
  });
}

/** The answer is a value of its type, within the limits that apply. `note` is added to a failure. */
export async function judgeValue(
  answer: SyclAnswer,
  descriptor: Descriptor,
  root: SyclRoot,
  note = '',
): Promise<void> {
  if (answer.thrown && note) fail(`${answer.description} ${answer.ending}; it must return${note}`, answer);
  const { value } = answer;
  const seen = `${answer.description} is ${show(value)}`;
  if (!conforms(descriptor, value)) fail(`${seen}; expected a ${descriptor.type}`, answer);
  const broken = descriptor.limits.filter(
    (limit) => !isOfAnotherRevision(limit) && !conforms(limit, value) && root.holds(limit.when ?? 'true'),
  );
  if (broken.length > 0)
    await forEvery(broken, (limit) =>
      (isBinding(limit) ? fail : warn)(`${seen}; expected ${describeLimit(limit)}${note}`, answer),
    );
  const known = syclEnums[descriptor.element];
  const unknown = [value]
    .flat()
    .map(String)
    .filter((one) => known && !(one in known) && !EXTENSION_PREFIX.test(one));
  // A backend may add enumerators.
  if (unknown.length > 0)
    warn(`${seen}; SYCL defines no ${descriptor.element} ${unknown.join(', ')}`, answer);
}

export function valueRule(descriptor: Descriptor, more: Partial<Rule> = {}): Rule {
  const { type, limits, link, when, throws, advisory } = descriptor;
  const sentences = limits.map(
    (limit) => `It ${limit.advisory || advisory ? 'should' : 'must'} be ${describeLimit(limit)}.`,
  );
  return {
    rule: [`${nameOf(descriptor)} gives a ${type}.`, ...sentences, more.rule].filter(Boolean).join('\n'),
    impact:
      more.impact ??
      'A program that chooses a device, a size or a code path by this answer gets an exception or chooses wrongly.',
    spec: link,
    advisory: advisoryOf(descriptor),
    when: allOf(when, throws && not(throws.when), more.when),
  };
}

export function throwsRule(
  descriptor: Descriptor,
  { when, code }: NonNullable<Descriptor['throws']>,
  more?: string,
): Rule {
  return {
    rule: `Asking for ${nameOf(descriptor)} throws errc::${code} ${when === 'true' ? 'on a root device' : describeCondition(when)}.`,
    impact:
      'A program that relies on the exception takes a meaningless value for a real one, or does not handle the error.',
    spec: descriptor.link,
    titles: { accepted: `${nameOf(descriptor)} answers where it must throw errc::${code}` },
    advisory: advisoryOf(descriptor),
    when: allOf(when === 'true' ? undefined : when, more),
  };
}

/** Declares the checks of every descriptor of a platform or root device. */
export function checkOwnDescriptors(root: SyclRoot): void {
  for (const descriptor of descriptorsOf(root.name)) {
    const { name, throws } = descriptor;
    checkType(root, descriptor);
    checkAgainstOpencl(root, descriptor, () => root.reported(name));
    if (throws?.when !== 'true') {
      check(`value/${name}`, valueRule(descriptor), async () => {
        const answer = root.answer(name);
        const note = root.has('opencl') ? await passThroughNote(answer, root, descriptor) : '';
        await judgeValue(answer, descriptor, root, note);
      });
    }
    if (throws)
      check(`throws/${name}`, throwsRule(descriptor, throws), () =>
        root.answer(name).expectThrown(throws.code),
      );
  }
}
