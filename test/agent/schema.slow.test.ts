import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import type { Report } from '../../runner/report/model.ts';
import { BIN, faultsIn, infocheck, mustRun, ROOT, run, runReport } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';
import type { Prerequisite } from '../support/prerequisites.ts';
import { agentCommand, compiler, FOREIGN_TARGETS, WARNINGS, type ForeignTarget } from './targets.ts';

const GEAR_PROTOTYPE = 'status(ptr i32 u64 u32 size ptr ptr)';

const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const query = (value: string, more: object) => ({ 'x-value': value, 'x-when': 'cl_acme_widgets', ...more });

/** What acme-driver.c has beside the queries of examples/acme.json. */
const FILES = {
  'widgets.json': JSON.stringify({
    'x-entry-point': 'clGetWidgetInfoACME',
    'x-object': 'device',
    properties: {
      CL_WIDGET_LIST_ACME: query('0x4F11', { type: 'array', items: ref('widget') }),
      CL_WIDGET_KIND_ACME: query('0x4F12', ref('kind')),
      CL_WIDGET_SLACK_ACME: query('0x4F13', { ...ref('slack'), minimum: 0 }),
      CL_WIDGET_MOUNT_ACME: query('0x4F15', ref('mount')),
      CL_WIDGET_OFFSET_ACME: query('0x4F14', { ...ref('offset'), minimum: 0 }),
    },
    $defs: {
      maker: { 'x-form': 'name', 'x-width': 12 },
      widget: {
        'x-form': 'struct',
        properties: { teeth: ref('cl_uint'), serial: ref('cl_ulong'), maker: ref('maker') },
      },
      kind: { 'x-form': 'enum', 'x-width': 2, anyOf: [{ const: 'CL_WIDGET_COG_ACME', 'x-value': '0x8000' }] },
      slot: { 'x-form': 'unsigned', 'x-width': 1 },
      mount: { 'x-form': 'struct', properties: { slot: ref('slot'), owner: ref('cl_device_id') } },
      slack: { 'x-form': 'signed', 'x-width': 1 },
      offset: { 'x-form': 'signed', 'x-width': 'pointer' },
    },
  }),
  'gears.json': JSON.stringify({
    'x-entry-point': 'clGetGearInfoACME',
    'x-object': 'own',
    'x-prototype': GEAR_PROTOTYPE,
    properties: { CL_GEAR_TORQUE_ACME: query('0x4F20', ref('cl_ulong')) },
  }),
  'gears.ts': `// RUN: %{run} %s
    import { checkObjects, eachDevice } from 'infocheck';
    eachDevice('opencl/acme', (device) => {
      const make = () => ({ handle: device.with(-1, 2 ** 40), answers: { CL_GEAR_TORQUE_ACME: 2 ** 40 - 8 } });
      checkObjects(device, { object: 'clGetGearInfoACME', specimens: [{ name: 'reverse-gear', make }] });
    });`,
};
const TORQUE = 'acme/gears/value/CL_GEAR_TORQUE_ACME';
const FAULTS = [
  TORQUE,
  'device/value/CL_DEVICE_WIDGET_COUNT_ACME',
  'device/value/CL_WIDGET_KIND_ACME',
  'device/value/CL_WIDGET_OFFSET_ACME',
  'device/value/CL_WIDGET_SLACK_ACME',
];

const HERE: ForeignTarget = { compile: compiler('cc'), command: (program) => program, opencl: ['-lOpenCL'] };
const TARGETS: [name: string, () => Promise<ForeignTarget>, needs: Prerequisite[]][] = [
  ['this machine', async () => HERE, []],
  ['i386', FOREIGN_TARGETS['i386-pocl-3.1'], ['i686-gcc', 'i686-libc']],
];
if (process.env.INFOCHECK_TEST_EMULATED) TARGETS.push(['s390x', FOREIGN_TARGETS['s390x-clover'], []]);

function acmeDriver({ compile }: ForeignTarget, ...flags: string[]) {
  const source = readFileSync(join(import.meta.dirname, 'acme-driver.c'), 'utf8');
  return compile(source, '-shared', '-fPIC', '-idirafter', '/usr/include', ...WARNINGS, ...flags);
}

function runOn(icd: string, ...args: string[]) {
  const schemas = [join(ROOT, 'examples/acme.json'), 'widgets.json', 'gears.json'];
  const flags = schemas.flatMap((file) => ['--schema', file]);
  return runReport(['gears.ts', ...flags, '--filter', '_ACME', '--icd', icd, ...args], {
    cwd: folderOf(FILES),
  });
}

const verdicts = ({ results }: Report) => results.map(({ id, status, message }) => [id, status, message]);

for (const [name, reach, needs] of TARGETS) {
  describe(`a vendor's types and entry points, through an agent on ${name}`, function () {
    this.timeout(600_000);
    let target: ForeignTarget;
    let agent: string;
    let sound: string;

    before(async function () {
      need(this, 'cc', 'headers', 'loader', ...needs);
      target = await reach();
      const source = await mustRun(process.execPath, [BIN, 'agent', '--prototype', GEAR_PROTOTYPE]);
      agent = target.command(await target.compile(source, ...WARNINGS));
      sound = await acmeDriver(target);
    });

    it('are asked and decoded', async () => {
      const { report } = await runOn(sound, '--agent', agent);
      expect(report.results.map(({ status }) => status)).to.eql(Array(16).fill('PASS'));
      expect(report.devices[1]!.values).to.deep.include({
        CL_DEVICE_WIDGET_CAPABILITIES_ACME: ['CL_WIDGET_SPIN_ACME', 'CL_WIDGET_GLOW_ACME'],
        CL_WIDGET_LIST_ACME: [
          { serial: 2 ** 40, teeth: 8, maker: 'Acme' },
          { serial: 7, teeth: 9, maker: 'Ajax' },
        ],
        CL_WIDGET_MOUNT_ACME: { slot: 3, owner: 'device' },
        CL_WIDGET_KIND_ACME: 'CL_WIDGET_COG_ACME',
      });
    });

    it('fail as they do without an agent', async () => {
      const { report } = await runOn(await acmeDriver(target, '-DFAULTY'), '--agent', agent);
      expect(faultsIn(report)).to.have.members(FAULTS);
      const direct = await runOn(await acmeDriver(HERE, '-DFAULTY'));
      expect(verdicts(report)).to.eql(verdicts(direct.report));
    });

    it('fail the run, with the command that mends it, where the agent lacks a prototype', async () => {
      const { status, report, stdout } = await runOn(sound, '--agent', await agentCommand(target));
      expect([status, faultsIn(report)]).to.eql([1, [TORQUE]]);
      expect(stdout).to.include(`infocheck agent --prototype '${GEAR_PROTOTYPE}'`);
    });
  });
}

describe("the reproducers of a vendor's types and entry points", () => {
  let drivers: string[];
  let reportFile: string;

  before(async function () {
    need(this, 'cc', 'headers', 'loader');
    drivers = [await acmeDriver(HERE, '-DFAULTY'), await acmeDriver(HERE)];
    ({ reportFile } = await runOn(drivers[0]!));
  });

  for (const id of FAULTS) {
    it(`tell whether the fault behind ${id} is there`, async () => {
      const { stdout } = await infocheck(['repro', `opencl/${id}`, '--from', reportFile]);
      // A plain char is unsigned on Arm and s390x.
      const program = await HERE.compile(stdout, '-funsigned-char', ...WARNINGS, ...HERE.opencl);
      const outcomes = await Promise.all(
        drivers.map((icd) => run(program, [], { env: { OCL_ICD_VENDORS: icd } })),
      );
      expect(outcomes.map(({ status }) => status)).to.eql([1, 0]);
    });
  }
});
