import { expect } from 'chai';
import { quote } from 'shlex';
import { VERSION } from '../../runner/generated/agent-version.ts';
import type { Report } from '../../runner/report/model.ts';
import { BIN, infocheck, resultOf, runReport, start, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import type { Fault } from '../support/faulty-driver.ts';
import {
  eventually,
  processesNaming,
  QUERIES_ONLY,
  SHORT_DEADLINE,
  spoilt,
  statuses,
  VICTIM,
} from '../survival/support.ts';
import { localAgent, throughRelay } from './targets.ts';

const HELLO = `printf '\\ninfocheck-agent ${VERSION} linux x64 8 little 2 1024 ipp\\n'`;
const BLAME = ['FAIL', 'CRASH', 'TIMEOUT'];

describe('a command that gives no sound agent', () => {
  const commands: [command: string, cause: string][] = [
    ['true', 'exit status 0 before any agent answered'],
    ['/no/such/agent', 'not found'],
    ['echo Permission denied >&2; exit 255', 'exit status 255 before any agent answered: Permission denied'],
    ['cat', 'started no agent in 2 s'],
    ['printf Password:; sleep 600', 'it printed: Password:'],
    ['yes', 'it only prints'],
    ['yes >&2', 'started no agent in 2 s'],
    ['cat /dev/urandom', 'it only prints'],
    [HELLO.replace(VERSION, '0.0'), 'another version'],
    [HELLO.replace('ipp', 'ipp\\r'), 'through a terminal'],
    [`${HELLO}; cat /dev/urandom`, 'sent what no agent sends'],
    [`${HELLO}; yes 'p 99 0 70000099'`, 'an answer to nothing'],
    [`${HELLO}; sleep 600`, 'has stopped answering'],
  ];
  for (const [command, cause] of commands) {
    it(`is named as the cause, with exit status 2: ${command.replace(VERSION, 'VERSION')}`, async () => {
      const { status, stdout, stderr } = await infocheck([
        '--agent',
        command,
        '--timeout',
        '2',
        '--skip-if-no-device',
      ]);
      expect([status, stdout]).to.deep.equal([2, '']);
      expect(stderr).to.include('the --agent command').and.include(cause).and.not.include('internal error');
    });
  }
});

describe('through the agent', () => {
  let agent: string;
  let clean: Record<string, string>;

  const noneLeft = () => eventually('no agent is left', () => processesNaming(agent).length === 0);
  async function check(command: string, faults: Fault[] = [], args: string[] = []) {
    const outcome = await runReport([
      '--agent',
      command,
      '--icd',
      spoilt(...faults).icd,
      ...QUERIES_ONLY,
      ...args,
    ]);
    await noneLeft();
    return outcome;
  }
  const others = (all: Record<string, string>) => Object.entries(all).filter(([id]) => !id.includes(VICTIM));
  const blamed = (report: Report) => unexpected(report).filter(({ status }) => BLAME.includes(status));

  before(async function () {
    need(this, 'faulty-driver');
    agent = await localAgent();
    const { status, report } = await check(agent);
    expect(status).to.equal(0);
    clean = statuses(report);
  });

  const faults: [Fault, status: string][] = [
    [{ crash: 'segfault', when: 'null-size-pointer' }, 'CRASH'],
    [{ crash: 'exit' }, 'CRASH'],
    [{ crash: 'abort', fork: 'child' }, 'CRASH'],
    [{ crash: 'hang' }, 'TIMEOUT'],
    [{ crash: 'sigkill' }, 'UNRESOLVED'],
    [{ overrun: 1 }, 'FAIL'],
    [{ overrun: 64 << 20 }, 'CRASH'],
    [{ print: { text: 'd 1 5\nr 1 0\n' }, flood: { megabytes: 5 } }, 'PASS'],
    [{ stackBytes: 6 << 20 }, 'PASS'],
  ];
  for (const [fault, expected] of faults) {
    it(`a driver's ${JSON.stringify(fault)} gives ${expected}, and costs no other query`, async () => {
      const { report } = await check(agent, [{ query: VICTIM, ...fault }], SHORT_DEADLINE);
      expect(resultOf(report, `opencl/device/protocol/${VICTIM}`).status).to.equal(expected);
      expect(others(statuses(report))).to.deep.equal(others(clean));
    });
  }

  it('a login banner is harmless', async () => {
    const { status, report } = await check(
      `printf 'Welcome\\r\\nr 1 5 0\\n$ '; echo motd >&2; exec ${quote(agent)}`,
    );
    expect([status, statuses(report)]).to.deep.equal([0, clean]);
  });

  it('a link that stalls for longer than the deadline is no hang', async () => {
    const link = throughRelay(agent, { afterBytes: 16_000, then: 'stall', stallMs: 8000 });
    const { status, report } = await check(link, [], SHORT_DEADLINE);
    expect([status, statuses(report)]).to.deep.equal([0, clean]);
  });

  for (const [then, cause] of [
    ['drop', 'exit status 255 in the middle of the run'],
    ['garble', 'sent what no agent sends'],
  ]) {
    it(`a link that does ${then} blames no driver`, async () => {
      const { status, stderr, report } = await check(throughRelay(agent, { afterBytes: 16_000, then }));
      expect([status, blamed(report)]).to.deep.equal([2, []]);
      expect(stderr).to.include(cause);
    });
  }

  it('a hung driver does not outlive a runner that is killed', async () => {
    const { icd } = spoilt({ call: 'load', crash: 'hang' });
    const { child, outcome } = start(process.execPath, [BIN, '--agent', `exec ${agent}`, '--icd', icd]);
    await eventually('a worker has started', () => processesNaming(agent).length >= 3);
    child.kill('SIGKILL');
    await outcome;
    await noneLeft();
  });

  it('--icd names a path on the target', async () => {
    const { status, stderr } = await infocheck(['--agent', agent, '--icd', '/no/such/driver.so']);
    expect([status, stderr]).to.deep.equal([
      2,
      'infocheck: --icd /no/such/driver.so: no such file where the agent runs\n',
    ]);
  });
});
