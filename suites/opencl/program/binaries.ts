// RUN: %{run} %s
import { advise, array, check, eachDevice, expect, forEvery, out } from 'infocheck';
import { askBinaries, exportBinary, FILL, readNearEnd } from '../support/program-binaries.ts';
import { built, plain, setUp, succeeds } from '../support/programs.ts';

const UNTOUCHED = [FILL * 0x01010101, FILL * 0x01010101];

eachDevice('opencl/program', (device) => {
  const common = { spec: 'CL_PROGRAM_BINARIES', when: 'compiler' };

  check(
    'value/CL_PROGRAM_BINARIES',
    {
      ...common,
      rule: 'The binary is written where the caller points, and has the size in CL_PROGRAM_BINARY_SIZES.',
    },
    async () => {
      const binary = await exportBinary(device, await built(device, plain(device)));
      expect((await binary.call.result()).output(), 'the size of one pointer').to.equal(
        device.abi.pointerBytes,
      );
      const [last, next] = await setUp(() =>
        Promise.all(
          [-8, 0].map(async (distance) => (await readNearEnd(device, binary, distance).result()).output()),
        ),
      );
      expect(next, 'the bytes after the binary must be left alone').to.equal(UNTOUCHED);
      await advise(() => expect(last, "the binary's last bytes should be written").not.to.equal(UNTOUCHED));
    },
  );

  check(
    'protocol/CL_PROGRAM_BINARIES',
    {
      ...common,
      rule: 'The answer has one pointer for each device. A smaller array is refused with CL_INVALID_VALUE.',
      covers: ['CALL-08', 'CALL-10', 'CALL-13', 'CALL-14'],
    },
    async () => {
      const program = await built(device, plain(device));
      const { call, memory } = await exportBinary(device, program);
      const pointers = array('pointer', [memory, null]);
      await setUp(() => succeeds(call));
      const measuring = [
        askBinaries(device, program, [0, null, out('size_t')]),
        askBinaries(device, program, [2 * device.abi.pointerBytes, pointers, out('size_t')]),
      ];
      await forEvery(measuring, async (one) =>
        expect((await one.result()).output()).to.equal(device.abi.pointerBytes),
      );
      await succeeds(askBinaries(device, program, [device.abi.pointerBytes, pointers, null]));
      await forEvery([device.abi.pointerBytes - 1, 0], async (size) => {
        const { status } = await askBinaries(device, program, [size, pointers, null]).result();
        expect(status, 'the array is too small').to.equal('CL_INVALID_VALUE');
      });
    },
  );
});
