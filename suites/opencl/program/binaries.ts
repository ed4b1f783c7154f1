// RUN: %{run} %s
import { array, check, eachDevice, expect, expectStatus, leftOpen, out, setUp, together } from 'infocheck';
import type { Call, Handle, Input, Rule } from 'infocheck';
import { askBinaries, binaryOf, exportBinaries } from './support/binaries.ts';
import { built, plain, program } from './support/programs.ts';

const QUERY = 'CL_PROGRAM_BINARIES';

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
      });
    },
  );

  const trying = (situation: string, rule: string): Rule => ({
    rule,
    spec: QUERY,
    when: 'compiler',
    tries: ['clGetProgramInfo', situation],
  });
  const askFor = (handle: Handle, entry: Input): Call =>
    askBinaries(device, handle, pointerBytes, array('pointer', [entry]), null);

  const first = trying(
    'a program that was never asked for its sizes',
    `${QUERY} can be the first query of a program.`,
  );
  check(`first/${QUERY}`, first, async () => {
    const { source, options } = plain(device);
    const twin = await built(device, program(device, 'twin-of-plain', source, options));
    return expectStatus(askFor(twin, (await binaryOf(device, plain(device))).memory), 'CL_SUCCESS');
  });

  const skipped = `${QUERY} should skip a NULL entry of its array, although the text does not say so.`;
  check(`null-entry/${QUERY}`, { ...trying('a NULL entry', skipped), advisory: true }, async () => {
    const { call } = await exportBinaries(device, await built(device, plain(device)));
    await setUp(() => expectStatus(call, 'CL_SUCCESS'));
    return leftOpen(() => expectStatus(askFor(plain(device).handle.after(call), null), 'CL_SUCCESS'));
  });
});
