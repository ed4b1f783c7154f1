/** Checks every query of one kind of object on its specimens. */
import { check, expect, forEvery, queriesOf, unsupported } from 'infocheck';
import type { Handle, OpenclDevice, Query, QueryName } from 'infocheck';
import { checkErrors, entryPointSpec, type ErrorChecks } from './errors.ts';
import { checkSizeWithoutBuffer, type RefusedCalls } from './null-buffer.ts';
import { judgeProtocol, protocolRule } from './protocol.ts';
import {
  Collection,
  NOT_ASKED,
  Refusal,
  type Expected,
  type Made,
  type Specimen,
} from './specimen-collection.ts';
import { judgeValue, valueRule } from './value.ts';

export { NOT_ASKED, refused, type Made, type Specimen } from './specimen-collection.ts';

export interface ObjectChecks extends Omit<ErrorChecks, 'handle'> {
  /** The first should be one that every device can make. */
  specimens: Specimen[];
  /** In place of all the object's queries. */
  queries?: readonly Query[];
  /** Queries that do not follow the common protocol, whose checks the suite file declares itself. */
  except?: QueryName[];
  /** An anchor for the function that makes such objects. Without it, another file checks that they can be made. */
  creation?: string;
  /** The requirements that each query's answers cover; `all` is for every query. */
  covers?: Partial<Record<QueryName | 'all', string[]>>;
}

function expectationOf({ answers }: Made, query: Query): Expected | undefined {
  return answers?.[query.name as QueryName];
}

async function judgeSpecimen(made: Made, query: Query, device: OpenclDevice): Promise<void> {
  const expected = expectationOf(made, query);
  const answer = await made.handle.ask(query.name);
  if (expected instanceof Refusal) {
    if (expected.statuses.length === 0) expect(answer.status).not.to.equal('CL_SUCCESS');
    else expect(answer.status).to.be.oneOf(expected.statuses);
    return;
  }
  const echoes = (): unknown =>
    typeof expected === 'function' ? expected(answer) : expect(answer).to.equal(expected);
  const judgements = [() => judgeValue(answer, query, device), ...(expected === undefined ? [] : [echoes])];
  await forEvery(judgements, (judge) => judge());
}

/** The protocol is checked once for each size of answer, since an empty list often takes another path. */
async function judgeProtocols(
  specimens: Made[],
  query: Query,
  device: OpenclDevice,
  refusedCalls: RefusedCalls,
): Promise<void> {
  const answering = specimens.filter((made) => !(expectationOf(made, query) instanceof Refusal));
  const answers = await Promise.allSettled(answering.map(({ handle }) => handle.ask(query.name)));
  const bySize = new Map<number | undefined, Handle>();
  answers.forEach((ending, index) => {
    if (ending.status === 'rejected' || !ending.value.succeeded) return;
    // A volatile text has no size to go by.
    const size = query.volatile ? undefined : ending.value.reportedSize;
    if (!bySize.has(size)) bySize.set(size, (answering[index] as Made).handle);
  });
  if (bySize.size === 0) unsupported('no object answers it');
  await forEvery(bySize.values(), async (handle) =>
    judgeProtocol(await handle.ask(query.name, 'protocol'), query, device, await refusedCalls()),
  );
}

/** Gives the finding of `checkSizeWithoutBuffer`, for a suite's own protocol checks. */
export function checkObjects(device: OpenclDevice, checks: ObjectChecks): RefusedCalls {
  const { object, specimens, when, creation, covers = {}, queries = queriesOf(object) } = checks;
  const collection = new Collection(device, specimens);
  const firstSpecimen = async (): Promise<Made> => (await collection.all())[0] as Made;
  const askedOf = async (query: Query): Promise<Made[]> => {
    if (query.unaskable) unsupported(query.unaskable);
    const asked = (await collection.all()).filter((made) => expectationOf(made, query) !== NOT_ASKED);
    return asked.length > 0 ? asked : unsupported('no object that this device can make must answer it');
  };

  for (const specimen of creation ? specimens : []) {
    const conditions = [when, specimen.when].flatMap((condition) => (condition ? `(${condition})` : []));
    const rule = `An object can be made in this legal way: ${specimen.name}.`;
    check(
      `create/${specimen.name}`,
      {
        rule,
        spec: creation,
        when: conditions.join(' && ') || undefined,
        covers: specimen.covers,
        advisory: specimen.advisory,
      },
      () => collection.one(specimen),
    );
  }
  const common = queries.filter(({ name }) => !checks.except?.includes(name as QueryName));
  const refusedCalls = checkSizeWithoutBuffer(
    entryPointSpec(queries[0] as Query),
    async () => {
      const first = await firstSpecimen();
      const isAnswered = (query: Query): boolean => {
        const expected = expectationOf(first, query);
        return (
          !query.unaskable &&
          device.has(query.when) === true &&
          expected !== NOT_ASKED &&
          !(expected instanceof Refusal)
        );
      };
      return [first.handle, common.filter(isAnswered)];
    },
    when,
  );
  for (const query of common) {
    const requirements = [...(covers[query.name as QueryName] ?? []), ...(covers.all ?? [])];
    const rule = valueRule(query, {
      when,
      covers: requirements,
      rule: "It agrees with the object's history.",
    });
    check(`value/${query.name}`, rule, async () =>
      forEvery(await askedOf(query), (made) => judgeSpecimen(made, query, device)),
    );
    check(`protocol/${query.name}`, protocolRule(query, rule.when), async () =>
      judgeProtocols(await askedOf(query), query, device, refusedCalls),
    );
  }
  checkErrors({ ...checks, handle: async () => (await firstSpecimen()).handle });
  return refusedCalls;
}
