/** Faults that are planted where a check already fails or warns, through the command line. */
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, idsMatching, resultOf, runReport, scratchDir } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { addsExtension, dropsFeature, refuses, says, where } from '../support/faulty-driver/shorthand.ts';

const ofType = (type: string) => ({ query: 'CL_MEM_TYPE', equals: `CL_MEM_OBJECT_${type}` });
const ofSize = (equals: number) => ({ query: 'CL_MEM_SIZE', equals });
const inMode = (equals: string) => ({ query: 'CL_SAMPLER_ADDRESSING_MODE', equals });
const unversioned = (name: string): Fault => ({ query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION', without: name });
const onlyInText = (name: string): Fault => addsExtension(name)[0]!;
const refusesList = (flags: string): Fault => ({
  call: 'clGetSupportedImageFormats',
  ...where(1, flags),
  status: 'CL_INVALID_VALUE',
});

/** `more` is planted beside `known`. If it `blocks` cases that `known` fails, then its fix uncovers those. */
const WORSENED: Record<string, { id: string; known: Fault[]; more: Fault[]; was?: string; blocks?: true }> = {
  'a crash on images that spreads to buffers': {
    id: 'memory/value/CL_MEM_MAP_COUNT',
    was: 'CRASH',
    blocks: true,
    known: [{ query: 'CL_MEM_MAP_COUNT', argument: ofType('IMAGE3D'), crash: 'segfault' }],
    more: [{ query: 'CL_MEM_MAP_COUNT', argument: ofType('BUFFER'), crash: 'segfault' }],
  },
  'flags that go from one missing bit on one buffer to 0 on all': {
    id: 'memory/value/CL_MEM_FLAGS',
    known: [{ query: 'CL_MEM_FLAGS', argument: ofSize(70001), xor: ['CL_MEM_COPY_HOST_PTR'] }],
    more: [says('CL_MEM_FLAGS', [])],
  },
  'a second buffer with a wrong size': {
    id: 'memory/value/CL_MEM_SIZE',
    known: [{ query: 'CL_MEM_SIZE', argument: ofSize(70001), add: 1 }],
    more: [{ query: 'CL_MEM_SIZE', argument: ofSize(1), add: 1 }],
  },
  'a warning that becomes a failure': {
    id: 'memory/value/CL_MEM_MAP_COUNT',
    was: 'WARN',
    known: [says('CL_MEM_MAP_COUNT', 7)],
    more: [{ ...refuses('CL_MEM_MAP_COUNT'), argument: ofSize(70001) }],
  },
  'a count that started high and now never moves': {
    id: 'queue/history/CL_QUEUE_REFERENCE_COUNT',
    was: 'WARN',
    known: [{ query: 'CL_QUEUE_REFERENCE_COUNT', add: 1 }],
    more: [says('CL_QUEUE_REFERENCE_COUNT', 2)],
  },
  'a second mode of sampler with a wrong filter': {
    id: 'sampler/value/CL_SAMPLER_FILTER_MODE',
    known: [{ query: 'CL_SAMPLER_FILTER_MODE', argument: inMode('CL_ADDRESS_NONE'), xor: 1 }],
    more: [
      {
        ...says('CL_SAMPLER_FILTER_MODE', 'CL_FILTER_NEAREST'),
        argument: inMode('CL_ADDRESS_CLAMP_TO_EDGE'),
      },
    ],
  },
  'a second name that one list lacks': {
    id: 'device/agrees/CL_DEVICE_EXTENSIONS_WITH_VERSION',
    known: [unversioned('cl_khr_fp64')],
    more: [unversioned('cl_khr_3d_image_writes')],
  },
  'a tenth name that one list lacks': {
    id: 'device/agrees/CL_DEVICE_EXTENSIONS_WITH_VERSION',
    known: [...'abcdefghi'].map((letter) => onlyInText(`cl_acme_${letter}`)),
    more: [unversioned('cl_khr_fp64')],
  },
  'a second feature that a version needs': {
    id: 'device/needs/CL_DEVICE_OPENCL_C_VERSION/2.0',
    known: [says('CL_DEVICE_OPENCL_C_VERSION', 'OpenCL C 2.0 ')],
    more: [dropsFeature('__opencl_c_atomic_order_acq_rel')],
  },
  'a second shape of call in a faulty protocol': {
    id: 'queue/protocol/CL_QUEUE_CONTEXT',
    known: [{ query: 'CL_QUEUE_CONTEXT', shortBuffer: 'untouched' }],
    more: [refuses('CL_QUEUE_CONTEXT', 'larger-buffer')],
  },
  'a second list of formats that is refused': {
    id: 'image/formats/required',
    known: [refusesList('CL_MEM_WRITE_ONLY')],
    more: [refusesList('CL_MEM_READ_WRITE')],
  },
  'a second query that a sub-device refuses': {
    id: 'sub-device/same-as-root',
    known: [{ ...refuses('CL_DEVICE_VENDOR'), argument: { query: 'CL_DEVICE_PARENT_DEVICE', atLeast: 1 } }],
    more: [{ ...refuses('CL_DEVICE_PROFILE'), argument: { query: 'CL_DEVICE_PARENT_DEVICE', atLeast: 1 } }],
  },
};

async function run(faults: Fault[], pattern: string, baseline: string, ...flags: string[]) {
  const { icd, env } = faultyDriver(faults);
  return runReport(['--icd', icd, '--filter', idsMatching(pattern), '--baseline', baseline, ...flags], {
    env,
  });
}

describe('the gate and diff, where a check already fails or warns', () => {
  for (const [title, { id, known, more, was = 'FAIL', blocks }] of Object.entries(WORSENED)) {
    it(title, async function () {
      need(this, 'faulty-driver', 'pocl-3.1');
      const worse = [...more, ...known];
      const wide = `${id}|device/value/.*`;
      const [ofKnown, ofWorse] = ['known.txt', 'worse.txt'].map((name) => join(scratchDir(), name));
      const before = await run(known, wide, ofKnown, '--update-baseline');
      const worsened = await run(worse, wide, ofWorse, '--update-baseline');
      const { status, actual = status } = resultOf(before.report, `opencl/${id}`);
      expect(actual).to.equal(was);

      for (const filter of [wide, id]) {
        const now = await run(worse, filter, ofKnown);
        const diff = await infocheck(['diff', before.reportFile, now.reportFile]);
        expect([now.status, diff.status], now.stdout + diff.stdout).to.eql([1, 1]);
        expect(resultOf(now.report, `opencl/${id}`).status).to.be.oneOf(['FAIL', 'CRASH']);
        expect(diff.stdout).to.include(id);
      }

      const mended = await run(known, id, ofWorse, '--allow-fixes');
      const diff = await infocheck(['diff', worsened.reportFile, mended.reportFile, '--json', '-']);
      expect([mended.status, diff.status], mended.stdout + diff.stdout).to.eql([0, 0]);
      expect(mended.stdout + mended.stderr).to.include(blocks ? 'is no longer blocked' : 'is fixed');
      const changes = JSON.parse(diff.stdout).pairs.flatMap((pair) => pair.changes);
      expect(changes.find((change) => change.id === `opencl/${id}`)?.kind).to.equal(
        blocks ? 'changes' : 'fixes',
      );
    });
  }
});

describe('the gate and diff, on what a device claims', () => {
  const statusesAfter = async (before: Fault[], now: Fault[], pattern: string) => {
    const baseline = join(scratchDir(), 'known.txt');
    const first = await run(before, pattern, baseline, '--update-baseline');
    const second = await run(now, pattern, baseline, '--allow-fixes');
    return [second.status, (await infocheck(['diff', first.reportFile, second.reportFile])).status];
  };

  for (const [flags, type] of [
    ['CL_MEM_READ_WRITE', 'CL_MEM_OBJECT_IMAGE1D_ARRAY'],
    ['CL_MEM_WRITE_ONLY', 'CL_MEM_OBJECT_IMAGE3D'],
    ['CL_MEM_KERNEL_READ_AND_WRITE', 'CL_MEM_OBJECT_IMAGE2D_ARRAY'],
  ]) {
    it(`fail when the formats of ${type} for ${flags} are lost, although none is required`, async function () {
      need(this, 'faulty-driver', 'pocl-3.1');
      const argument = [where(1, flags).argument, { ...where(2, type).argument, width: 4 }];
      const lost: Fault = { call: 'clGetSupportedImageFormats', argument, answer: 0 };
      expect(await statusesAfter([], [lost], 'image/formats/required')).to.eql([1, 1]);
    });
  }

  for (const name of ['cl_khr_fp16', 'cl_amd_media_ops']) {
    it(`pass when a false claim of ${name} is withdrawn`, async function () {
      need(this, 'faulty-driver', 'pocl-3.1');
      expect(await statusesAfter(addsExtension(name), [], 'compiler/macro/.*')).to.eql([0, 0]);
    });
  }
});
