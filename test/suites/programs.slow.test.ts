import { expect } from 'chai';
import type { Evidence } from '../../runner/opencl/recipe.ts';
import type { Report } from '../../runner/report/model.ts';
import { idsMatching, resultOf, runReport, unexpected } from '../support/cli.ts';
import { driver, need, type Driver } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { idsDeclaredIn, replay, type Editable } from '../support/replay.ts';
import { ANSWERS } from './programs/answers.ts';
import { CLAIMS } from './programs/claims.ts';
import type { Findings } from './programs/planted.ts';

const FOLDERS = ['program', 'kernel', 'compiler', 'command-buffer'];
const AREAS = '(program|kernel|compiler|command-buffer|mutable-command)[a-z-]*/.*';

const POCL_FAULTS: Findings = {
  'command-buffer/protocol/CL_(?!.*CONTEXT).*': /expected CL_INVALID_VALUE/,
  'command-buffer/value/.*_PROPERTIES_ARRAY_KHR': /has 1 byte;/,
  'command-buffer/value/CL_COMMAND_BUFFER_QUEUES_KHR': /unknown-address/,
  'compiler/macro/(cl_khr_depth_images|__opencl_c_atomic_scope_all_devices)': /but the compiler finds/,
  'kernel/form/CL_KERNEL_ATTRIBUTES': /__attribute__/,
  'program/when-(?!library).*/CL_PROGRAM_BINARY_SIZES': /is CL_INVALID_PROGRAM;/,
  'program/when-compiled/.*': /expected CL_INVALID_PROGRAM_EXECUTABLE/,
  'program/unadvertised/il': /is CL_INVALID_VALUE/,
  'program/unadvertised/specialization': /SIGABRT/,
  'program/built-in-kernel-objects': /is CL_INVALID_PROGRAM_EXECUTABLE/,
  'program-build/error/other-device': /is CL_SUCCESS/,
  'program-build/when-failed/CL_PROGRAM_BINARY_TYPE': /EXECUTABLE/,
  'program-build/when-unbuilt/CL_PROGRAM_BUILD_LOG': /is CL_INVALID_PROGRAM;/,
};

const OUT_OF_REACH = [
  // No installed driver has these extensions, or makes a kernel object of a built-in kernel.
  /(value|protocol)\/.*(HOST_PIPE|_ARM|ALLOCATIONS_INFO)/,
  /protocol\/CL_KERNEL_GLOBAL_WORK_SIZE/,
];

const evidenceOf = ({ device }: Editable) => Object.values(device.evidence!) as Evidence[];

describe('the suites of programs, kernels, the compiler and command buffers', () => {
  const seen = new Set<string>();
  let pocl: Report;

  const run = async ({ icd, env }: Driver, patterns: string[], ...more: string[]) =>
    (await runReport(['--icd', icd, '--filter', idsMatching(patterns.join('|')), ...more], { env })).report;
  const matching = ({ results }: Report, pattern: string) => {
    const found = results.filter(({ id }) => id.match(idsMatching(pattern)));
    expect(found, pattern).not.to.have.length(0);
    return found;
  };
  const expectFindings = (report: Report, findings: Findings) => {
    const missed = [];
    for (const [pattern, wanted] of Object.entries(findings)) {
      for (const { id, status, message = '', citations } of matching(report, pattern)) {
        if (['FAIL', 'CRASH', 'WARN'].includes(status) && wanted.test(message) && citations?.length)
          seen.add(id);
        else missed.push(`${id}: ${status} ${message}`);
      }
    }
    expect(missed).to.deep.equal([]);
  };

  before(async function () {
    need(this, 'faulty-driver', 'pocl-7.1', 'intel-2026');
    const { icd } = driver('pocl-3.1');
    pocl = await run(
      { name: 'two devices', icd, env: { POCL_DEVICES: 'pthread basic' } },
      [AREAS],
      '--device',
      '0:0',
    );
  });

  it("finds PoCL 3.1's own faults, and no other", () => {
    expectFindings(pocl, POCL_FAULTS);
    expect(unexpected(pocl).filter(({ id }) => !seen.has(id))).to.deep.equal([]);
  });

  it('builds five programs and reloads one, and links none', () => {
    const calls = pocl.devices.flatMap(({ evidence }) => Object.values(evidence ?? {}) as Evidence[]);
    expect(calls.filter(({ call }) => /^cl(Build|Compile|Link)Program$/.test(call))).to.have.length(6);
  });

  for (const { title, wraps, fullSize, faults, finds, spares = [] } of [...ANSWERS, ...CLAIMS]) {
    it(`finds ${title}`, async () => {
      const patterns = [...Object.keys(finds), ...spares];
      const report = await run(
        faultyDriver(faults, { wraps }),
        patterns,
        '--param',
        `full-size=${fullSize ?? false}`,
      );
      expectFindings(report, finds);
      for (const { id, status } of spares.flatMap((pattern) => matching(report, pattern)))
        expect(status, id).to.equal('PASS');
    });
  }

  it('finds each macro that is defined or not against what the device says', async () => {
    const macros = 'compiler/macro/(cl_khr_|__opencl_c_)(?!depth_images|atomic_scope_all_devices).*';
    const flip = (records: Editable) => {
      for (const step of evidenceOf(records).filter(({ call }) => call === 'clCreateKernel'))
        Object.assign(
          step,
          step.status ? { status: 0, returned: 'kernel' } : { status: -46, returned: null },
        );
    };
    expectFindings(await replay(pocl, flip, idsMatching(macros)), { [macros]: /but the compiler finds/ });
  });

  it('finds a feature that its query denies although the list and the compiler have it', async () => {
    const finds = {
      'compiler/macro/__opencl_c_(fp64|atomic_order_seq_cst)':
        /(_CONFIG is \[\]|_CAPABILITIES lacks \w+), but/,
    };
    const deny = ({ device }: Editable) =>
      Object.assign(device.values, {
        CL_DEVICE_DOUBLE_FP_CONFIG: [],
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: [],
      });
    expectFindings(await replay(pocl, deny, idsMatching(Object.keys(finds).join())), finds);
  });

  it("finds a foreign or NULL handle that is accepted, and a second device's program that is refused", async () => {
    const accept = (records: Editable) => {
      for (const { calls = {}, args = [] } of evidenceOf(records)) {
        const isForeign = args[0] === null || JSON.stringify(args[1]) === '{"ref":"device-1"}';
        if (isForeign) Object.values(calls).forEach((call) => (call.status = 0));
      }
      for (const step of evidenceOf(records))
        if ('name' in step && step.name === 'for-two-devices') step.status = -34;
    };
    const finds = {
      '.*/error/(null-handle|other-device)': /is CL_SUCCESS/,
      'program/create/for-two-devices': /CL_INVALID_CONTEXT/,
    };
    const intel = await run(driver('intel-2026'), ['(kernel-sub-group|mutable-command)/error/null-handle']);
    expectFindings(
      await replay(intel, accept, idsMatching('(kernel-sub-group|mutable-command)/error/null-handle')),
      {
        '.*/null-handle': /is CL_SUCCESS/,
      },
    );
    const filter = idsMatching(
      '(program.*|kernel(?!-sub).*|command-buffer)/(error/(null-handle|other-device)|create/for-two-devices)',
    );
    expectFindings(await replay(pocl, accept, filter), finds);
  });

  it('only warns of a maximum that lacks resources, and of an error that a custom device chooses', async () => {
    const report = await replay(
      pocl,
      (records) => {
        records.device.values.CL_DEVICE_TYPE = ['CL_DEVICE_TYPE_CUSTOM'];
        for (const step of evidenceOf(records)) if (step.call === 'clEnqueueNDRangeKernel') step.status = -5;
      },
      idsMatching('kernel/claim/CL_DEVICE_MAX_WORK_ITEM_SIZES|program/unadvertised/il'),
    );
    expect(report.results.map(({ status }) => status)).to.deep.equal(['WARN', 'WARN']);
  });

  it('keeps a hostile name out of every source', async () => {
    const name = '__opencl_c_x)\n#error injected\n#if (1';
    const faults = [{ query: 'CL_DEVICE_OPENCL_C_FEATURES', append: [{ name, version: '3.0.0' }] }];
    const report = await run(faultyDriver(faults), ['compiler/language/3.0']);
    expect(resultOf(report, 'opencl/compiler/language/3.0').status).to.equal('PASS');
  });

  it('raises no alarm on answers that are legal and unusual', async () => {
    const report = await run(
      faultyDriver([
        { query: 'CL_KERNEL_LOCAL_MEM_SIZE', add: 64 },
        { query: 'CL_KERNEL_PRIVATE_MEM_SIZE', answer: 0 },
        { query: 'CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE', answer: 1 },
        { query: 'CL_KERNEL_ATTRIBUTES', append: ' ' },
        { query: 'CL_PROGRAM_REFERENCE_COUNT', add: 1 },
        { query: 'CL_PROGRAM_BINARY_SIZES', add: 64 },
      ]),
      ['(program|kernel|kernel-work-group)/(value|history)/.*'],
    );
    expect(unexpected(report)).to.deep.equal([]);
  });

  it('has seen every check fail', async () => {
    const declared = await idsDeclaredIn(...FOLDERS.map((folder) => `opencl/${folder}/`));
    expect(declared).to.have.length.above(300);
    expect(
      declared.filter((id) => !seen.has(id) && !OUT_OF_REACH.some((pattern) => pattern.test(id))),
    ).to.deep.equal([]);
  });
});
