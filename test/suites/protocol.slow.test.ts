import { expect } from 'chai';
import type { Evidence, QueryStep } from '../../runner/opencl/recipe.ts';
import { ANY_ABI, answerType } from '../../runner/opencl/catalogue/c-types.ts';
import { queryNamed } from '../../runner/opencl/catalogue/queries.ts';
import type { Query } from '../../runner/opencl/catalogue/model.ts';
import type { Report } from '../../runner/report/model.ts';
import { runReport } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver, REPAIRS, type Fault } from '../support/faulty-driver.ts';

const EVERY_QUERY = 'clGet*Info*';
const ROOTS = ['clGetPlatformInfo', 'clGetDeviceInfo'] as const;
const OBJECTS = ['clGet[!PD]*Info*', 'clGetPipeInfo', 'clGetProgram*Info'] as const;
const REFUSAL = { status: 'CL_INVALID_VALUE' } as const;

interface Kind {
  fault: Fault;
  message: RegExp;
  /** Which answers can show it. */
  shows?(size: number, query: Query): boolean;
}

const hasBytes = (size: number) => size > 0;
const PROTOCOL_FAULTS: Record<string, Kind> = {
  'needs the size pointer': {
    fault: { when: ['buffer', 'null-size-pointer'], ...REFUSAL },
    message: /buffer, NULL\) is CL_INVALID_VALUE/,
    shows: hasBytes,
  },
  'refuses a larger buffer': { fault: { when: 'larger-buffer', ...REFUSAL }, message: /expected CL_SUCCESS/ },
  "reports the buffer's size": { fault: { reportedSize: 'buffer' }, message: /reported \d+ bytes?;/ },
  'reports no size with a buffer': {
    fault: { when: 'buffer', reportedSize: 'unwritten' },
    message: /left the size unwritten/,
  },
  'fills a short buffer': {
    fault: { shortBuffer: 'truncate' },
    message: /expected CL_INVALID_VALUE/,
    shows: hasBytes,
  },
  'overruns a short buffer': {
    fault: { shortBuffer: 'overrun' },
    message: /outside its buffer/,
    shows: hasBytes,
  },
  'gives another error for a short buffer': {
    fault: { when: 'short-buffer', status: 'CL_INVALID_OPERATION' },
    message: /is CL_INVALID_OPERATION/,
    shows: hasBytes,
  },
  'writes past the answer': { fault: { overrun: 1 }, message: /outside its buffer/ },
  'gives other bytes in a larger buffer': {
    fault: { when: 'larger-buffer', add: 1 },
    message: /other bytes/,
    shows: (size, { volatile, definedWhen }) => size > 0 && !volatile && !definedWhen,
  },
};

const queryOf = (id: string) => queryNamed(/CL_\w+/.exec(id)![0]);

describe('a fault in every query at once', () => {
  let sound: Report;
  const run = async (faults: Fault[], aspect: string) => {
    const { icd, env } = faultyDriver([...REPAIRS, ...faults]);
    return (await runReport(['--icd', icd, '--filter', `/${aspect}`], { env })).report;
  };
  const passing = (aspect: string) =>
    sound.results.filter(({ id, status }) => status === 'PASS' && id.match(`/${aspect}`)).map(({ id }) => id);
  const failing = ({ results }: Report, message: RegExp) =>
    results.filter((result) => result.status === 'FAIL' && message.test(result.message!)).map(({ id }) => id);
  const expectCaught = (ids: string[], caught: string[]) => {
    expect(ids).not.to.have.length(0);
    expect(ids.filter((id) => !caught.includes(id))).to.deep.equal([]);
  };

  /** The sizes with which each query's protocol was tried. */
  const sizesOf = (name: string) =>
    sound.devices
      .flatMap(({ evidence }) => Object.values(evidence ?? {}) as (Evidence & QueryStep)[])
      .filter(({ ask, query }) => ask === 'protocol' && query === name)
      .map(({ calls }) => Number(calls?.['size-only']?.size));

  before(async function () {
    need(this, 'faulty-driver');
    sound = await run([], '(value/|protocol/|error/(unknown|foreign)-name.*)');
  });

  it('is tried on scalars, strings, arrays and empty answers', () => {
    const shapes = passing('protocol/CL_').flatMap((id) => {
      const { name, type } = queryOf(id);
      const { isArray, element } = answerType(type, ANY_ABI);
      const shape = isArray ? 'array' : element.form === 'text' ? 'string' : 'scalar';
      return sizesOf(name).map((size) => (size === 0 ? 'empty' : shape));
    });
    expect([...new Set(shapes)]).to.have.members(['scalar', 'string', 'array', 'empty']);
  });

  for (const [title, { fault, message, shows = () => true }] of Object.entries(PROTOCOL_FAULTS)) {
    it(`fails each protocol result of a driver that ${title}`, async () => {
      const report = await run([{ call: EVERY_QUERY, ...fault }], 'protocol/');
      const showing = passing('protocol/CL_').filter((id) =>
        sizesOf(queryOf(id).name).some((size) => shows(size, queryOf(id))),
      );
      expectCaught(showing, failing(report, message));
    });
  }

  it('fails one result for each entry point that minds the size of a NULL buffer', async () => {
    const report = await run([{ call: EVERY_QUERY, checksSizeWithoutBuffer: true }], 'protocol/');
    expectCaught(
      passing('protocol/size-without-buffer'),
      failing(report, /\b1, NULL, &size\) is CL_INVALID_VALUE/),
    );
  });

  /** The device's answers decide what is asked of its objects, so the two are broken apart. */
  const failingInTurn = async (faults: Fault[], aspect: string, message: RegExp) => {
    const caught = [];
    for (const calls of [ROOTS, OBJECTS]) {
      const report = await run(
        calls.flatMap((call) => faults.map((fault) => ({ call, ...fault }))),
        aspect,
      );
      caught.push(...failing(report, message));
    }
    return caught;
  };

  it('fails each protocol result of a driver that leaves the last byte unwritten', async () => {
    // A name field may end in padding, and a device with such answers cannot be split.
    const showing = passing('protocol/CL_').filter((id) => {
      const { name, type, definedWhen } = queryOf(id);
      if (id.includes('/sub-device/')) return false;
      return (
        !definedWhen && answerType(type, ANY_ABI).element.form !== 'struct' && sizesOf(name).some(hasBytes)
      );
    });
    expectCaught(showing, await failingInTurn([{ unwritten: 1 }], 'protocol/', /unwritten/));
  });

  it('fails each value result of a driver that answers everything with a byte too many', async () => {
    const faults: Fault[] = [{ when: 'refused', answer: 0 }, { reportedSize: { plus: 1 } }];
    expectCaught(passing('value/'), await failingInTurn(faults, 'value/', /./));
  });

  const MALFORMED: [form: string, title: string, fault: Fault, message: RegExp][] = [
    ['text', 'ends in another byte than NUL', { nul: 'replaced' }, /has no NUL/],
    ['text', 'lacks its NUL', { nul: 'dropped' }, /NUL/],
    ['bool', 'is above 1', { xor: Uint8Array.of(2) }, /is [23]; expected/],
  ];
  for (const [form, title, fault, message] of MALFORMED) {
    it(`fails each value result of a driver whose every ${form} answer ${title}`, async () => {
      const ids = passing('value/').filter((id) => {
        const { type, definedWhen } = queryOf(id);
        return answerType(type, ANY_ABI).element.form === form && !definedWhen;
      });
      const caught = [];
      for (const areRoots of [true, false]) {
        const broken = new Set(
          ids.map(queryOf).filter(({ entryPoint }) => ROOTS.includes(entryPoint as never) === areRoots),
        );
        if (broken.size === 0) continue;
        caught.push(
          ...failing(
            await run(
              [...broken].map(({ name }) => ({ query: name, ...fault })),
              'value/',
            ),
            message,
          ),
        );
      }
      expectCaught(ids, caught);
    });
  }

  it('fails each name check of a driver that answers any name, or gives the wrong error', async () => {
    const names = 'error/(unknown|foreign)-name.*';
    for (const action of [{ answer: 0 }, { status: 'CL_INVALID_OPERATION' }] as const) {
      const report = await run([{ call: EVERY_QUERY, when: 'refused', ...action }], names);
      expectCaught(passing(names), failing(report, /expected CL_INVALID_VALUE/));
    }
  });
});
