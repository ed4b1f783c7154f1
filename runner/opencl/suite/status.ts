/** The one way to hold a call or a query to a status. */
import { advise } from '../../core/suite/cases.ts';
import { expect } from '../../core/suite/expect.ts';
import { Fact } from '../../core/suite/fact.ts';
import { show } from '../../core/suite/show.ts';
import type { Citable } from '../../core/suite/verdict.ts';
import { checkedStatus } from './evidence.ts';
import { Call } from './handle.ts';

/** Stands for every status but CL_SUCCESS. */
export const ANY_ERROR = 'any error';

type Returned = { status: Fact<string> };

/**
 * `because` holds the answers that promise this status, and perhaps a sentence that says so. A driver that pleads a
 * lack of resources leaves the check UNRESOLVED; against its own promise, that is a warning.
 */
export function expectStatus(
  call: Call | Returned | Promise<Returned>,
  expected: string | readonly string[],
  ...because: (string | Citable)[]
): Promise<void> {
  const allowed = expected === ANY_ERROR ? undefined : [expected].flat().map(checkedStatus);
  if (allowed?.length === 0) throw new TypeError('expectStatus() was given no status');
  return Promise.resolve(call instanceof Call ? call.result() : call).then(({ status }) =>
    judgeStatus(status, allowed, because),
  );
}

/** Without `allowed`, any error will do. */
async function judgeStatus(
  status: Fact<string>,
  allowed: string[] | undefined,
  because: (string | Citable)[],
): Promise<void> {
  if (!(status instanceof Fact)) throw new TypeError('expectStatus() takes a call, or what ask() gives');
  if (allowed ? allowed.includes(status.value) : status.value !== 'CL_SUCCESS') return;
  const claims = because.filter((reason) => typeof reason !== 'string');
  const remark = because.find((reason) => typeof reason === 'string') ?? claimIn(claims[0]);
  const judge = (fact: Fact<string>): unknown => {
    const assertion = expect(fact, remark).given(...claims);
    return allowed ? assertion.to.be.oneOf(allowed) : assertion.not.to.equal('CL_SUCCESS');
  };
  if (!status.options.isInconclusive || claims.length === 0) return void judge(status);
  await advise(() => judge(new Fact(status.description, status.value, status.citations)));
}

function claimIn(claim: Citable | undefined): string | undefined {
  if (!(claim instanceof Fact)) return undefined;
  return `${/CL_\w+(?=\)$)/.exec(claim.description)?.[0] ?? claim.description} is ${show(claim.value)}`;
}
