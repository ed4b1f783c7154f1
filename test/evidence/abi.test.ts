import { expect } from 'chai';
import { readReport } from '../../runner/cli/recording.ts';
import { answerType } from '../../runner/opencl/catalogue/c-types.ts';
import { decode } from '../../runner/opencl/catalogue/decode.ts';
import { frozenText, judgedAgain } from './saved.ts';

describe("the ABI in a device's record", () => {
  const big = { arch: 's390x', pointerBytes: 8, byteOrder: 'big' };
  const narrow = { arch: 'ia32', pointerBytes: 4, byteOrder: 'little' };

  for (const [abi, type, bytes, value] of [
    [big, 'cl_uint', '00000102', 258],
    [big, 'size_t[]', '00000000000000010000000000000400', [1, 1024]],
    [big, 'cl_device_type', '0000000000000002', ['CL_DEVICE_TYPE_CPU']],
    [big, 'cl_version', '00c01002', '3.1.2'],
    [narrow, 'size_t[]', '0100000000040000', [1, 1024]],
  ]) {
    it(`decodes a ${type} of ${abi.arch}`, () => expect(decode(bytes, answerType(type, abi))).to.eql(value));
  }

  it('decides the size of a size_t, whatever the host that judges', async () => {
    const statusOn = async (arch, size) => {
      const saved = JSON.parse(frozenText('opencl'));
      for (const { host } of saved.devices) host.arch = arch;
      const { calls } = saved.devices[1].evidence['device/CL_DEVICE_MAX_WORK_GROUP_SIZE'];
      calls['size-only'].size = calls.exact.size = size;
      calls.exact.bytes = calls.exact.bytes.slice(0, 2 * size);
      const report = await readReport(JSON.stringify(saved), 'saved.json');
      return (await judgedAgain(report, '^opencl/device/value/CL_DEVICE_MAX_WORK_GROUP_SIZE$')).results[0]
        .status;
    };
    expect([await statusOn('arm', 4), await statusOn('arm', 8), await statusOn('x64', 4)]).to.eql([
      'PASS',
      'FAIL',
      'FAIL',
    ]);
  });
});
