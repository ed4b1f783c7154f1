// RUN: %{run} %s
import {
  unsupported,
  advise,
  array,
  check,
  eachDevice,
  expect,
  expectStatus,
  forEvery,
  out,
  setUp,
} from 'infocheck';
import type { Call, Fact, Input } from 'infocheck';
import { wordOf } from '../memory/support/calls.ts';
import { NO_EVENTS } from '../support/calls.ts';
import { askBinaries, exportBinary, FILL, SLACK_BYTES } from './support/binaries.ts';
import { built, plain } from './support/programs.ts';

const UNTOUCHED = [wordOf(FILL), wordOf(FILL)];

eachDevice('opencl/program', (device) => {
  const common = { spec: 'CL_PROGRAM_BINARIES', when: 'compiler' };
  const { pointerBytes } = device.abi;

  check(
    'value/CL_PROGRAM_BINARIES',
    {
      ...common,
      rule: 'The binary is written where the caller points, at the size in CL_PROGRAM_BINARY_SIZES.',
      titles: { 'wrong-value': 'CL_PROGRAM_BINARIES and CL_PROGRAM_BINARY_SIZES disagree on the size' },
      impact: 'A program that saves its binary has its memory overwritten, or saves one that does not load.',
    },
    async () => {
      const { call, memory, size, length } = await exportBinary(device, await built(device, plain(device)));
      expect(await call.read(), 'the size of one pointer').to.equal(pointerBytes);
      if (length + SLACK_BYTES > device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number)
        unsupported('needs a buffer that holds the binary');
      // The size differs between runs, so it is passed as a symbol. Only a buffer can be read at such an offset.
      const copy = device.makeBuffer(undefined, 'CL_MEM_COPY_HOST_PTR', size.plus(SLACK_BYTES), memory);
      const fromEnd = (distance: number): Promise<Fact> => {
        const args = [device.queue, copy, true, size.plus(distance), 8, out('cl_uint[2]'), ...NO_EVENTS];
        return device.call('clEnqueueReadBuffer', args, { volatile: distance < 0 }).read();
      };
      const [last, next] = await setUp(() => Promise.all([-8, 0].map(fromEnd)));
      expect(next, 'the bytes after the binary must be left alone').to.equal(UNTOUCHED);
      await advise(() => expect(last, "the binary's last bytes should be written").not.to.equal(UNTOUCHED));
    },
  );

  check(
    'protocol/CL_PROGRAM_BINARIES',
    {
      ...common,
      rule: 'CL_PROGRAM_BINARIES reports the size of one pointer for each device, and refuses a smaller array with CL_INVALID_VALUE.',
      tries: [
        'clGetProgramInfo',
        'an array for CL_PROGRAM_BINARIES of another size than one pointer for each device',
      ],
      covers: ['CALL-08', 'CALL-10', 'CALL-13', 'CALL-14'],
    },
    async () => {
      const handle = await built(device, plain(device));
      const { call, memory } = await exportBinary(device, handle);
      await setUp(() => expectStatus(call, 'CL_SUCCESS'));
      const pointers = array('pointer', [memory, null]);
      const ask = (...tail: Input[]): Call => askBinaries(device, handle, ...tail);
      const measuring = [ask(0, null, out('size_t')), ask(2 * pointerBytes, pointers, out('size_t'))];
      await forEvery(measuring, async (one) => expect(await one.read()).to.equal(pointerBytes));
      await expectStatus(ask(pointerBytes, pointers, null), 'CL_SUCCESS');
      await forEvery([pointerBytes - 1, 0], (size) =>
        expectStatus(
          ask(size, pointers, null),
          'CL_INVALID_VALUE',
          'the array for CL_PROGRAM_BINARIES is too small',
        ),
      );
    },
  );
});
