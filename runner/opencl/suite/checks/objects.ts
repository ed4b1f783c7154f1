/** Checks every query of one kind of object on its specimens. */
import { check, refuseMistakenRule, type Rule } from '../../../core/suite/checks.ts';
import { expect } from '../../../core/suite/expect.ts';
import { fieldsOf, refuseUnknownFields, refuseUnknownName } from '../../../core/suite/names.ts';
import {
  advise,
  changing,
  forEvery,
  onObject,
  reworded,
  setUp,
  together,
} from '../../../core/suite/cases.ts';
import { blocked, ignoreVerdict, unsupported, untested } from '../../../core/suite/verdict.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import type { Query } from '../../catalogue/model.ts';
import { queries as catalogued, queriesOf, type QueryName } from '../../catalogue/queries.ts';
import { findSignature } from '../../functions.ts';
import type { Answer } from '../answer.ts';
import type { OpenclDevice } from '../roots.ts';
import { expectStatus } from '../status.ts';
import { checkErrors, type ErrorChecks } from './errors.ts';
import {
  checkEntryPoint,
  entryPointSpec,
  judgePlainCalls,
  protocolRule,
  type ProtocolJudge,
} from './protocol.ts';
import { checkReferenceCount, type CountedObject } from './reference-count.ts';
import { Advice, ANY_ANSWER, caseOf, NOT_ASKED, Refusal, SpecimenSet } from './specimens.ts';
import type { Expected, Made, ReadySpecimen, Specimen } from './specimens.ts';
import { judgeValue, valueRule } from './value.ts';

export interface ObjectChecks extends ErrorChecks {
  /** The first should be one that every device can make. */
  specimens: Specimen[];
  /** An anchor for the function that makes them. With it, each specimen gets a check that it can be made. */
  creation?: string;
  /** By query: what its answer must be, in words, and the requirements that say so. */
  mustBe?: Partial<Record<QueryName, string | [words: string, ...covers: string[]]>>;
  /** By query: more for the rule of its value check, such as `titles` or `impact`. */
  rules?: Partial<Record<QueryName, Partial<Rule>>>;
  /** The requirements that every query's value check covers. */
  covers?: string[];
  /** With this, the reference count is followed through a retain and a release. */
  counted?: CountedObject;
  /** In place of all the object's queries. */
  queries?: readonly Query[];
  /** Queries that do not follow the common protocol, whose checks the suite file declares itself. */
  except?: QueryName[];
  /** Queries that are not asked for the suite: an entry of `answers` makes the calls, and judges them. */
  byOwnCalls?: QueryName[];
}

const SETTINGS = fieldsOf<ObjectChecks>({
  object: 0,
  when: 0,
  nullHandle: 0,
  creationOnly: 0,
  specimens: 0,
  creation: 0,
  mustBe: 0,
  rules: 0,
  covers: 0,
  counted: 0,
  queries: 0,
  except: 0,
  byOwnCalls: 0,
});

/** The one check that the specimens without a check of their own can be made. */
const OTHER_CREATIONS = 'create/every-way';

const askedOfKind = ({ entryPoint }: Query): string | undefined =>
  findSignature(entryPoint)?.declared.parameters[0];

/** Gives the names of the queries that such an object answers. */
function refuseMisspelt(checks: ObjectChecks): string[] {
  const { object, mustBe, rules, except = [], counted = {}, specimens, queries = queriesOf(object) } = checks;
  refuseUnknownFields('setting of checkObjects()', checks, SETTINGS);
  refuseUnknownFields(
    'field of counted',
    counted,
    fieldsOf<CountedObject>({ retain: 0, make: 0, when: 0, covers: 0 }),
  );
  if (queries.length === 0)
    refuseUnknownName('object', object, [...new Set(catalogued.map((one) => one.object))]);
  // An image, for one, also answers the queries of memory objects.
  const names = catalogued
    .filter((query) => askedOfKind(query) === askedOfKind(queries[0] as Query))
    .map(({ name }) => name);
  const written = [
    ...Object.keys({ ...mustBe, ...rules }),
    ...except,
    ...(checks.byOwnCalls ?? []),
    ...specimens.flatMap((one) => one.separately ?? []),
  ];
  for (const name of written) refuseUnknownName('query of this kind of object', name, names);
  return names;
}

const isCount = ({ name }: Query): boolean => name.includes('_REFERENCE_COUNT');

function expectationOf({ answers }: Made, query: Query): Expected | undefined {
  const entry = answers?.[query.name as QueryName];
  const expected = entry instanceof Advice ? entry.expected : entry;
  return expected === undefined && isCount(query)
    ? (answer: Answer) => expect(answer).to.be.at.least(1)
    : expected;
}

const isAsked = (specimen: ReadySpecimen, query: Query): boolean =>
  expectationOf(specimen, query) !== NOT_ASKED && !specimen.separately?.includes(query.name);

const isAnswered = (specimen: ReadySpecimen, query: Query): boolean =>
  isAsked(specimen, query) && !(expectationOf(specimen, query) instanceof Refusal);

/** One specimen for each size of answer, since an empty list often takes another path through a driver. */
async function oneOfEachSize(
  specimens: ReadySpecimen[],
  query: Query,
  valueCheck: string,
): Promise<ReadySpecimen[]> {
  const answering = specimens.filter((specimen) => isAnswered(specimen, query));
  const endings = await Promise.allSettled(answering.map((specimen) => specimen.answerTo(query)));
  // An answer that cannot be read for want of a size is the protocol's matter.
  const sizeless = endings.findIndex(
    (one) => one.status === 'rejected' && one.reason.status === 'UNSUPPORTED',
  );
  if (sizeless >= 0) return answering.slice(sizeless, sizeless + 1);
  const answers = endings.map((one) => (one.status === 'fulfilled' ? one.value : undefined));
  // A volatile text has no size to go by.
  const sizes = answers.map((answer) => answer?.succeeded && (query.volatile || answer.reportedSize));
  const chosen = answering.filter(
    (_, index) => answers[index]?.succeeded && sizes.indexOf(sizes[index]) === index,
  );
  if (chosen.length > 0) return chosen;
  return answering.some((specimen) => expectationOf(specimen, query) !== ANY_ANSWER)
    ? blocked('no object answers it', valueCheck)
    : unsupported('no object answers it');
}

/** Gives the judge of the protocol, for a suite's own checks of it. */
export function checkObjects(device: OpenclDevice, checks: ObjectChecks): ProtocolJudge {
  const { object, when, mustBe = {}, except = [], queries: all = queriesOf(object) } = checks;
  const queries = all.filter(({ name }) => !except.includes(name as QueryName));
  const plain = queries.filter(({ name }) => !checks.byOwnCalls?.includes(name as QueryName));
  const specimens = new SpecimenSet(device, object, checks.specimens, refuseMisspelt(checks), plain);
  const creationOf = ({ name, creation = checks.creation }: Specimen): string =>
    creation ? `create/${name}` : OTHER_CREATIONS;
  const first = async (): Promise<ReadySpecimen> => (await specimens.all())[0] as ReadySpecimen;
  const askedOf = async (query: Query): Promise<ReadySpecimen[]> => {
    if (query.unaskable) untested(query.unaskable);
    const asked = (await specimens.all()).filter((specimen) => isAsked(specimen, query));
    return asked.length > 0 ? asked : unsupported('no object that this device can make must answer it');
  };
  const statementOf = (query: Query): string[] =>
    [mustBe[query.name as QueryName] ?? (isCount(query) ? 'at least 1' : [])].flat();

  function judgeAnswer(answer: Answer, specimen: ReadySpecimen, query: Query): unknown {
    const expected = expectationOf(specimen, query);
    const entry = specimen.answers?.[query.name as QueryName];
    const isAdvice = entry instanceof Advice && device.has(entry.when) !== false;
    const weighed = (judge: () => unknown): unknown => (isAdvice ? advise(judge) : judge());
    if (expected === ANY_ANSWER) return undefined;
    if (expected instanceof Refusal) return weighed(() => expectStatus(answer, expected.status));
    if (isAdvice && entry.errorsToo && !answer.succeeded)
      return advise(() => expectStatus(answer, 'CL_SUCCESS'));
    const byType = (): unknown => judgeValue(answer, query, device);
    // A part of an element has no value to compare, and is often stray bytes that differ in each run.
    const isRagged = answer.type.isArray && (answer.reportedSize ?? 0) % answer.type.element.width !== 0;
    if (expected === undefined || !answer.succeeded || isRagged) return byType();
    const compare = (): unknown =>
      typeof expected === 'function' ? expected(answer) : expect(answer).to.equal(expected);
    const explain = (message: string): string => {
      const [words] = statementOf(query);
      return words ? `${message}. It ${isAdvice ? 'should' : 'must'} be ${words}` : message;
    };
    const bySpecimen = (): unknown => weighed(() => changing(compare, reworded(explain)));
    // A rule of the specimen's own comes first, since it may allow what the query's type does not.
    if (specimen.separately?.includes(query.name)) return Promise.resolve(bySpecimen()).then(byType);
    return together([byType, bySpecimen]);
  }
  const judge = (specimen: ReadySpecimen, query: Query): Promise<unknown> =>
    changing(async () => {
      if (!plain.includes(query)) {
        const own = expectationOf(specimen, query);
        return typeof own === 'function' ? (own as () => unknown)() : unsupported('it is not asked');
      }
      const answer = await specimen.answerTo(query);
      const before = query.volatile
        ? undefined
        : specimen.earlier?.find((one) => one.evidence.query === query.name);
      const byTables = (): unknown => judgeAnswer(answer, specimen, query);
      if (!before?.succeeded) return byTables();
      return together([byTables, () => expect(answer, 'the operation must not change it').to.equal(before)]);
    }, onObject(specimen.description));
  const create = (specimen: Specimen): Promise<unknown> =>
    changing(() => specimens.one(specimen), onObject(specimens.describe(specimen)));

  for (const specimen of checks.specimens) {
    const {
      name,
      case: values,
      departures,
      description = specimens.describe(specimen),
      make,
      creation: spec = checks.creation,
      separately = [],
      separateRule,
      ...own
    } = specimen;
    if (values && departures && !spec && separately.length === 0) continue;
    if (!name || !make) throw new TypeError('a specimen needs a name and a function `make`');
    const applies = allOf(when, specimen.when);
    const rule = { ...own, rule: `It is legal to make ${description}.`, spec, when: applies };
    refuseMistakenRule(rule);
    if (spec) check(`create/${name}`, rule, () => create(specimen));
    for (const query of queries.filter((one) => separately.includes(one.name as QueryName))) {
      const rule = `For ${description}, ${query.name} must be ${statementOf(query)[0] ?? 'as specified'}.`;
      check(
        `when-${name}/${query.name}`,
        {
          rule,
          spec: query.link,
          tries: [query.entryPoint, description],
          ...separateRule,
          when: allOf(query.when, applies),
        },
        async () => judge(await setUp(() => specimens.one(specimen)), query),
      );
    }
  }

  if (checks.specimens.some((one) => creationOf(one) === OTHER_CREATIONS)) {
    const rule = 'It is legal to make each object that is asked, and to bring it into its state.';
    const spec = checks.creation ?? entryPointSpec(all[0] as Query);
    const judgeCreation = async (one: Specimen): Promise<unknown> => {
      const simpler = await specimens.simplerFailure(one, (other) => creationOf(other) !== OTHER_CREATIONS);
      if (simpler)
        blocked(`needs ${specimens.describe(simpler)}`, `${specimens.prefix}/${creationOf(simpler)}`);
      // Without `creation`, nothing says that the calls must succeed.
      return checks.creation ? create(one) : setUp(() => create(one));
    };
    check(OTHER_CREATIONS, { rule, spec, when }, () =>
      forEvery(
        specimens.applicable.filter((one) => creationOf(one) === OTHER_CREATIONS),
        judgeCreation,
        caseOf,
      ),
    );
  }

  const judgeProtocol = checkEntryPoint(device, { spec: entryPointSpec(all[0] as Query), when }, async () => {
    const specimen = await first();
    const askable = plain.filter((query) => !query.unaskable && device.has(query.when));
    const mustAnswer = (query: Query): boolean =>
      isAnswered(specimen, query) && expectationOf(specimen, query) !== ANY_ANSWER;
    return [specimen.handle, askable.filter(mustAnswer)];
  });
  for (const query of queries) {
    const [words, ...covers] = statementOf(query);
    const more = { when, rule: words && `It must be ${words}.`, covers: covers.concat(checks.covers ?? []) };
    const [rule, own] = [valueRule(query, more), checks.rules?.[query.name as QueryName]];
    check(`value/${query.name}`, own ? { ...rule, ...own } : rule, async () => {
      await askedOf(query);
      return specimens.forEach(creationOf, (one) =>
        isAsked(one, query) ? judge(one, query) : unsupported('it is not asked'),
      );
    });
    if (!plain.includes(query)) continue;
    check(`protocol/${query.name}`, protocolRule(query, when), async () => {
      const asked = await askedOf(query);
      const inEveryShape = await oneOfEachSize(asked, query, `${specimens.prefix}/value/${query.name}`);
      const judgeCalls = async (one: ReadySpecimen): Promise<void> => {
        if (inEveryShape.includes(one)) return judgeProtocol(one.handle, query);
        const answer = await one.answerTo(query).catch(ignoreVerdict);
        return answer?.succeeded ? judgePlainCalls(answer, query, device) : unsupported('it gives no answer');
      };
      return forEvery(
        asked,
        (one) => changing(() => judgeCalls(one), onObject(one.description)),
        (one) => one.case,
      );
    });
  }
  checkErrors(device, checks, first);
  if (checks.counted) checkReferenceCount(device, String(all.find(isCount)?.name), checks.counted, when);
  return judgeProtocol;
}
