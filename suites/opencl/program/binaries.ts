// RUN: %{run} %s
import { array, check, eachDevice, expect, expectStatus, leftOpen, out, together } from 'infocheck';
import type { Call, Input } from 'infocheck';
import { askBinaries, binaryOf } from './support/binaries.ts';
import { built, plain, program } from './support/programs.ts';

eachDevice('opencl/program', (device) => {
  const { pointerBytes } = device.abi;

  check(
    'protocol/CL_PROGRAM_BINARIES',
    {
      rule: 'CL_PROGRAM_BINARIES reports the size of one pointer for each device, and refuses a smaller array with CL_INVALID_VALUE.',
      spec: 'CL_PROGRAM_BINARIES',
      when: 'compiler',
      tries: [
        'clGetProgramInfo',
        'an array for CL_PROGRAM_BINARIES of another size than one pointer for each device',
      ],
      covers: ['CALL-08', 'CALL-10', 'CALL-13', 'CALL-14'],
    },
    async () => {
      const { source, options } = plain(device);
      const handle = await built(device, plain(device));
      const pointers = array('pointer', [(await binaryOf(device, plain(device))).memory, null]);
      const ask = (...tail: Input[]): Call => askBinaries(device, handle, ...tail);
      const measures = (size: number, list: Input) => async () =>
        expect(await ask(size, list, out('size_t')).read()).to.equal(pointerBytes);
      const refuses = (size: number) => () =>
        expectStatus(
          ask(size, pointers, null),
          'CL_INVALID_VALUE',
          'the array for CL_PROGRAM_BINARIES is too small',
        );
      return together({
        'size-only': measures(0, null),
        'much-larger': measures(2 * pointerBytes, pointers),
        'no-size-pointer': () => expectStatus(ask(pointerBytes, pointers, null), 'CL_SUCCESS'),
        'one-short': refuses(pointerBytes - 1),
        empty: refuses(0),
        // Older texts say that a NULL entry is skipped, and the present one says nothing of it.
        'null-entry': () =>
          leftOpen(() => expectStatus(ask(pointerBytes, array('pointer', [null]), null), 'CL_SUCCESS')),
        async 'before-its-sizes'() {
          const twin = await built(device, program(device, 'twin-of-plain', source, options));
          return expectStatus(askBinaries(device, twin, pointerBytes, pointers, null), 'CL_SUCCESS');
        },
      });
    },
  );
});
