/** Checks every query of one kind of object on its specimens. */
import { changing, forEvery, onObject, setUp } from '../../../core/suite/cases.ts';
import { check, type Rule } from '../../../core/suite/checks.ts';
import { fieldsOf, refuseUnknownFields, refuseUnknownName } from '../../../core/suite/names.ts';
import { blocked, ignoreVerdict, unsupported, untested } from '../../../core/suite/verdict.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import type { Query } from '../../catalogue/model.ts';
import { queries as catalogued, queriesOf, type QueryName } from '../../catalogue/queries.ts';
import { findSignature } from '../../functions.ts';
import type { OpenclDevice } from '../roots.ts';
import { AnswerJudge, expectationOf, isCount } from './answers.ts';
import { checkCreations } from './creations.ts';
import { checkErrors, type ErrorChecks } from './errors.ts';
import { checkEntryPoint, entryPointSpec, judgePlainCalls, protocolRule } from './protocol.ts';
import type { ProtocolJudge } from './protocol.ts';
import { checkReferenceCount, type CountedObject } from './reference-count.ts';
import {
  ANY_ANSWER,
  NOT_ASKED,
  Refusal,
  SpecimenSet,
  type ReadySpecimen,
  type Specimen,
} from './specimens.ts';
import { valueRule } from './value.ts';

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
  /** More checks of the same specimens, by title. A specimen's `also` has a function for each that applies to it. */
  also?: Record<string, Rule>;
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
  also: 0,
});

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

/** A sweep judges a case that has a result of its own with the others too, since it may be the simplest that fails. */
const isAsked = (specimen: ReadySpecimen, query: Query): boolean =>
  expectationOf(specimen, query) !== NOT_ASKED &&
  (specimen.departure !== undefined || !specimen.separately?.includes(query.name));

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
  const specimens = new SpecimenSet(device, checks, refuseMisspelt(checks), plain);
  const spec = entryPointSpec(all[0] as Query);
  const askedOf = async (query: Query): Promise<ReadySpecimen[]> => {
    if (query.unaskable) untested(query.unaskable);
    const asked = (await specimens.all()).filter((specimen) => isAsked(specimen, query));
    return asked.length > 0 ? asked : unsupported('no object that this device can make must answer it');
  };

  checkCreations(specimens, spec, when);
  const judgeProtocol = checkEntryPoint(device, { spec, when }, async () => {
    const specimen = await specimens.first();
    const askable = plain.filter((query) => !query.unaskable && device.has(query.when));
    const mustAnswer = (query: Query): boolean =>
      isAnswered(specimen, query) && expectationOf(specimen, query) !== ANY_ANSWER;
    return [specimen.handle, askable.filter(mustAnswer)];
  });

  function checkValue(query: Query): void {
    const name = query.name as QueryName;
    const [words, ...covers] = [mustBe[name] ?? (isCount(query) ? 'at least 1' : [])].flat();
    const { judge } = new AnswerJudge(device, query, words, !plain.includes(query));
    const more = { when, rule: words && `It must be ${words}.`, covers: covers.concat(checks.covers ?? []) };
    check(`value/${name}`, { ...valueRule(query, more), ...checks.rules?.[name] }, async () => {
      await askedOf(query);
      return specimens.forEach((one) => (isAsked(one, query) ? judge(one) : unsupported('it is not asked')));
    });
    for (const specimen of checks.specimens.filter(({ separately }) => separately?.includes(name))) {
      const description = specimens.describe(specimen);
      const rule: Rule = {
        rule: `For ${description}, ${name} must be ${words ?? 'as specified'}.`,
        spec: query.link,
        tries: [query.entryPoint, description],
        ...specimen.separateRule,
        when: allOf(query.when, when, specimen.when),
      };
      check(`when-${specimen.name}/${name}`, rule, async () =>
        judge(await setUp(() => specimens.one(specimen))),
      );
    }
  }

  function checkProtocol(query: Query): void {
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

  queries.forEach(checkValue);
  plain.forEach(checkProtocol);
  for (const [title, rule] of Object.entries(checks.also ?? {})) {
    const judge = ({ also, description }: ReadySpecimen): unknown =>
      changing(also?.[title] ?? (() => unsupported('it does not apply')), onObject(description));
    check(title, { ...rule, when: allOf(when, rule.when) }, () => specimens.forEach(judge));
  }
  checkErrors(device, checks, () => specimens.first());
  if (checks.counted) checkReferenceCount(device, String(all.find(isCount)?.name), checks.counted, when);
  return judgeProtocol;
}
