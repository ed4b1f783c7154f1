/** Judges a descriptor's type and value against its entry in the catalogue. */
import { allOf, check, conditionInWords, fail, together, unsupported, untested, warn } from 'infocheck';
import type { Descriptor, Rule, SyclAnswer, SyclRoot } from 'infocheck';
import { checkAgainstOpencl, passThroughNote } from './opencl.ts';

const nameOf = ({ cpp }: Descriptor): string => cpp.replace('sycl::', '');

function describeLack(extension: string): string {
  const [, macro, least] = /^(\w+)-(\d+)\+$/.exec(extension) ?? [];
  return macro ? `${macro} is not ${least} or more` : `${extension} is not defined`;
}

function not(condition: string): string {
  return /^![\w-]+$/.test(condition) ? condition.slice(1) : `!(${condition})`;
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
  if (extension && !root.has(extension)) unsupported(`needs ${extension}`);
  if (!sinceRevision)
    fail(extension ? `${message}, although the implementation has ${extension}` : message, answer);
  const { revision } = root;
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
    const { declared = [], returned } = answer.value;
    const unlike = (what: string): never => fail(`${what}; expected ${type}`, answer);
    return together({
      return_type: () =>
        declared.includes(type) || unlike(`${answer.description}::return_type is ${declared[0]}`),
      returned: () =>
        returned.includes(type) || unlike(`asking ${answer.description} returns ${returned[0]}`),
      announced() {
        // It cites nothing, since the descriptor itself is right.
        if (extension && !advisory && root.has(extension) === false)
          warn(`${answer.description} is declared, but ${describeLack(extension)}`);
      },
    });
  });
}

/** The answer is a value of its type, within the limits that apply. `note` is added to a failure. */
export function judgeAnswer(
  answer: SyclAnswer,
  descriptor: Descriptor,
  root: SyclRoot,
  note = '',
): Promise<void> | void {
  if (answer.thrown && note) fail(`${answer.description} ${answer.ending}; it must return${note}`, answer);
  return root.judgeValue(answer, descriptor, note);
}

export function answerRule(root: SyclRoot, descriptor: Descriptor, more: Partial<Rule> = {}): Rule {
  const { throws } = descriptor;
  return root.valueRule(descriptor, {
    impact:
      'A program that chooses a device, a size or a code path by this answer gets an exception or chooses wrongly.',
    ...more,
    advisory: advisoryOf(descriptor),
    when: allOf(throws && not(throws.when), more.when),
  });
}

export function throwsRule(
  descriptor: Descriptor,
  { when, code }: NonNullable<Descriptor['throws']>,
  more?: string,
): Rule {
  const place = when === 'true' ? 'on a root device' : `with ${conditionInWords(when)}`;
  return {
    rule: `Asking for ${nameOf(descriptor)} throws errc::${code} ${place.replace('with the lack of', 'without')}.`,
    impact:
      'A program that relies on the exception takes a meaningless value for a real one, or does not handle the error.',
    spec: descriptor.link,
    titles: { accepted: `${nameOf(descriptor)} answers where it must throw errc::${code}` },
    advisory: advisoryOf(descriptor),
    when: allOf(when, more),
  };
}

/** Declares the checks of every descriptor of a platform or root device. */
export function checkOwnDescriptors(root: SyclRoot): void {
  for (const descriptor of root.descriptorsOf(root.name)) {
    const { name, throws } = descriptor;
    checkType(root, descriptor);
    checkAgainstOpencl(root, descriptor, () => root.reported(name));
    if (throws?.when !== 'true') {
      check(`value/${name}`, answerRule(root, descriptor), async () => {
        const answer = root.answer(name);
        const note = root.has('opencl') ? await passThroughNote(answer, root, descriptor) : '';
        return judgeAnswer(answer, descriptor, root, note);
      });
    }
    if (throws)
      check(`throws/${name}`, throwsRule(descriptor, throws), () =>
        root.answer(name).expectThrown(throws.code),
      );
  }
}
