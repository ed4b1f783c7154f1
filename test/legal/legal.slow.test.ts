import { expect } from 'chai';
import type { Report } from '../../runner/report/model.ts';
import { resultOf, runReport, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { savedRecording } from '../support/replay.ts';
import { LEGAL_DEVICES, type LegalName } from './devices.ts';
import { legalDriver } from './play.ts';

/** Checks that show the device to keep to its own answers, and not to the real driver's. */
const REFUSALS: Record<LegalName, string[]> = {
  'full-1.2': [
    'memory/claim/CL_DEVICE_MAX_MEM_ALLOC_SIZE/exceeded',
    'image/claim/CL_DEVICE_IMAGE2D_MAX_WIDTH/exceeded',
    'compiler/macro/cl_khr_fp64',
  ],
  'embedded-1.2': ['compiler/unadvertised/int64', 'compiler/macro/__EMBEDDED_PROFILE__'],
  'embedded-1.2-without-compiler': ['program/unadvertised/compiler', 'image/absent/images'],
  'full-2.0': ['svm/absent/CL_DEVICE_SVM_FINE_GRAIN_BUFFER', 'compiler/macro/__OPENCL_VERSION__'],
  custom: ['platform/enumeration/CL_DEVICE_TYPE', 'memory/claim/CL_DEVICE_MAX_MEM_ALLOC_SIZE/reached'],
};

/** A wrapper cannot mend what follows from a program's history, so the real driver's own faults there are let through. */
const isOfPrograms = ({ id }) => id.startsWith('opencl/program');

const failingOf = (report: Report) =>
  unexpected(report).flatMap(({ failures = [], ...result }) =>
    (failures.length > 0 ? failures : [result])
      .filter(({ status }) => status !== 'WARN')
      .map((one) => ({ id: result.id, ...one })),
  );

/** A case that only the legal device has counts as the same if its call dies or is refused alike. */
const isSame = (one, other) =>
  one.id === other.id &&
  (one.case === other.case ||
    (['crash', 'refused'].includes(one.fault) && one.fault === other.fault && one.error === other.error));

describe('a legal device at its minimums', () => {
  for (const name of Object.keys(LEGAL_DEVICES) as LegalName[]) {
    it(`runs clean: ${name}`, async function () {
      const { wraps } = LEGAL_DEVICES[name];
      need(this, 'faulty-driver', wraps);
      const { icd, env } = legalDriver(name);
      const { report } = await runReport(['--icd', icd], { env });
      const inherited = failingOf(await savedRecording(wraps)).filter(isOfPrograms);
      const alarms = failingOf(report)
        .filter((one) => !inherited.some((other) => isSame(one, other)))
        .map(({ id, status, message }) => `${id}: ${status} ${message}`);
      if (alarms.length > 0) expect.fail(alarms.join('\n'));
      expect(report.problems).to.eql([]);
      expect(report.results.filter((result) => result.status === 'PASS')).to.have.length.above(250);
      for (const id of REFUSALS[name]) expect(resultOf(report, `opencl/${id}`).status, id).to.equal('PASS');
    });
  }
});
