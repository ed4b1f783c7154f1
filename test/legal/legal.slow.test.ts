import { expect } from 'chai';
import { resultOf, runReport, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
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

describe('a legal device at its minimums', () => {
  for (const name of Object.keys(LEGAL_DEVICES) as LegalName[]) {
    it(`runs clean: ${name}`, async function () {
      need(this, 'faulty-driver', LEGAL_DEVICES[name].wraps);
      const { icd, env } = legalDriver(name);
      const { report, status } = await runReport(['--icd', icd], { env });
      const alarms = unexpected(report).map((result) => `${result.id}: ${result.status} ${result.message}`);
      if (alarms.length > 0) expect.fail(alarms.join('\n'));
      expect(status).to.equal(0);
      expect(report.results.filter((result) => result.status === 'PASS')).to.have.length.above(250);
      for (const id of REFUSALS[name]) expect(resultOf(report, `opencl/${id}`).status, id).to.equal('PASS');
    });
  }
});
