/** The body of a function that repeats one result, and returns the reproducer's exit status for it. */
import type { Citation, Result } from '../../report/model.ts';
import { conforms } from '../catalogue/descriptors.ts';
import { DECLARES_BACKEND_INFO, undefinedSymbolIn } from '../evidence.ts';
import type { SyclSubject } from '../subject.ts';
import { meets } from './conditions.ts';
import { indented, stepAt, withDeclarations, type Step } from './steps.ts';
import { literal, printing, Unwritable, unwritable } from './values.ts';

export interface Judgement {
  lines: string[];
  /** The fault is that the program does not compile or link. */
  breaksBuild?: boolean;
}

function attempt(write: () => string): string | undefined {
  try {
    return write();
  } catch (error) {
    if (error instanceof Unwritable) return undefined;
    throw error;
  }
}

function ofType({ code, descriptor }: Step): string[] {
  const { cpp, type } = descriptor ?? unwritable();
  return [
    `bool isRight = std::is_same_v<${cpp}::return_type, ${type}> &&\n    std::is_same_v<decltype(${code}), ${type}>;`,
    `std::cout << "The type is " << (isRight ? "" : "not ") << "${type}\\n";`,
    'return isRight ? 0 : 1;',
  ];
}

/** A call's exit statuses, as C++. */
interface Endings {
  returned: string;
  /** For a `sycl::exception`, which is named `error`. */
  threw: string;
  threwOther: string;
}

const MUST_RETURN: Endings = { returned: '0', threw: '1', threwOther: '1' };
/** For a fault such as a crash, an exception is neither the same fault nor the right answer. */
const MUST_SURVIVE: Endings = { returned: '0', threw: '2', threwOther: '2' };

/** The call must throw the `errc` that the citation expects, or else return. */
function endingsDue({ expected }: Citation): Endings {
  const [due] = expected && 'oneOf' in expected ? expected.oneOf : [];
  if (!/^errc::\w+$/.test(String(due))) return MUST_RETURN;
  return { returned: '1', threw: `error.code() == sycl::${due} ? 0 : 1`, threwOther: '1' };
}

function ofEnding({ code, makes }: Step, { returned, threw, threwOther }: Endings): string[] {
  // The objects that a question needs are made before the `try`, since an exception there proves nothing.
  const tried = makes ? withDeclarations([`(void)@${makes};`]) : [`(void)${code};`];
  return withDeclarations([
    'try {',
    indented([...tried, 'std::cout << "It returned\\n";', `return ${returned};`]),
    '} catch (const sycl::exception &error) {',
    `  std::cout << "It threw " << error.code() << ": " << printable(error.what()) << '\\n';`,
    `  return ${threw};`,
    '} catch (const std::exception &error) {',
    `  std::cout << "It threw: " << printable(error.what()) << '\\n';`,
    `  return ${threwOther};`,
    '}',
  ]);
}

/** What makes the answer right: the citation's expectation, or else the catalogue's limits that it broke. */
function rightness(
  { expected }: Citation,
  step: Step,
  id: string,
  subject: SyclSubject,
  variables: Map<string, string>,
): string {
  const { shape, descriptor, outcome } = step;
  if (!expected) {
    const limits = id.includes('/value/') ? (descriptor?.limits ?? []) : [];
    const broken = limits.filter(
      (limit) => !conforms(limit, outcome.value) && subject.features.holds(limit.when ?? 'true'),
    );
    return broken.map(({ schema }) => meets(schema, 'answer', shape)).join(' && ') || unwritable();
  }
  if ('relation' in expected)
    return `answer ${expected.relation} ${variables.get(expected.other.step) ?? unwritable()}`;
  if ('oneOf' in expected) return meets({ enum: expected.oneOf }, 'answer', shape);
  if ('noneOf' in expected) return meets({ not: { enum: expected.noneOf } }, 'answer', shape);
  if ('atLeast' in expected) return `answer >= ${expected.atLeast}`;
  return 'atMost' in expected ? `answer <= ${expected.atMost}` : unwritable();
}

/** The condition that an answer is as it was recorded. A list that C++ cannot spell is compared by its length. */
function sameness(variable: string, { outcome: { value }, shape }: Step): string | [] {
  const exact = attempt(() => `${variable} == ${literal(value!, shape)}`);
  return exact ?? (shape.isVector ? `${variable}.size() == ${[value].flat().length}` : []);
}

function ofValues(id: string, first: Citation, others: Citation[], subject: SyclSubject): string[] {
  const compared = first.expected && 'other' in first.expected ? first.expected.other.step : undefined;
  const keys = [...new Set([first.step, ...(compared ? [compared] : []), ...others.map(({ step }) => step)])];
  const steps = keys.flatMap((key) => {
    const step = stepAt(key, subject.record);
    return step?.outcome.value === undefined ? [] : { key, step };
  });
  const variables = new Map(steps.map(({ key }, index) => [key, index ? `other${index}` : 'answer']));
  const own = steps[0]?.key === first.step ? steps[0].step : unwritable();
  const right = attempt(() => rightness(first, own, id, subject, variables));
  // The program cannot tell once another answer that the verdict rested on has changed.
  const rested = steps.filter(({ key }) => !right || (key !== first.step && key !== compared));
  const unchanged = rested.flatMap(({ key, step }) => sameness(variables.get(key)!, step));
  if (!right && unchanged.length === 0) unwritable();
  return withDeclarations([
    ...steps.flatMap(({ key, step }) => [
      `auto ${variables.get(key)} = ${step.code};`,
      ...printing(step.label, variables.get(key)!, step.shape),
    ]),
    ...(right ? [`if (${right}) return 0;`] : []),
    `return ${unchanged.length > 0 ? `${unchanged.join(' && ')} ? 1 : 2` : 1};`,
  ]);
}

export function judgementOf(
  { id, citations: [first, ...others] = [] }: Result,
  subject: SyclSubject,
): Judgement {
  if (!first) return unwritable();
  const [, owner] = new RegExp(`${DECLARES_BACKEND_INFO}(\\w+)$`).exec(first.step) ?? [];
  if (owner)
    return {
      lines: [`struct Derived : sycl::${owner} { using sycl::${owner}::get_backend_info; };`, 'return 0;'],
      breaksBuild: true,
    };
  const step = stepAt(first.step, subject.record) ?? unwritable();
  const breaksBuild = Boolean(step.outcome.absent || undefinedSymbolIn(step.outcome));
  if (step.isType) return { lines: ofType(step), breaksBuild };
  if (breaksBuild || first.facet === 'survival') return { lines: ofEnding(step, MUST_SURVIVE), breaksBuild };
  if (first.facet === 'status') return { lines: ofEnding(step, endingsDue(first)) };
  return { lines: ofValues(id, first, others, subject) };
}
