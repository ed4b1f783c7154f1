// RUN: %{run} %s
import { array, bytes, check, eachDevice, expect, expectStatus, forEvery, leftOpen, out } from 'infocheck';
import { show, together } from 'infocheck';
import type { Call, Fact, Rule } from 'infocheck';
import type { CommandPlan } from '../event/support/commands.ts';
import { hostMemory, PAGE, svmMemory, wordOf } from '../memory/support/calls.ts';
import { ANY_FUNCTION, NO_EVENTS } from '../support/calls.ts';
import { Sequence } from '../support/sequence.ts';

const COARSE = 'CL_MEM_READ_WRITE';
const FINE = `${COARSE}|CL_MEM_SVM_FINE_GRAIN_BUFFER`;
const ATOMIC = `${FINE}|CL_MEM_SVM_ATOMICS`;
const [FROM_HOST, FROM_DEVICE] = [0x44, 0x55];
const WITHOUT_SVM = { spec: 'opencl-3.0-backwards-compatibility', when: 'opencl-3.0+ && !svm' };

const BUFFERS: [kind: string, when: string, flags: string, needsMap: boolean][] = [
  ['COARSE_GRAIN_BUFFER', 'svm-coarse-buffer', COARSE, true],
  ['FINE_GRAIN_BUFFER', 'svm-fine-buffer', FINE, false],
];
const ABSENT: [kind: string, when: string, flags: string, advisory?: string][] = [
  ['FINE_GRAIN_BUFFER', 'svm && !svm-fine-buffer', FINE, 'svm-fine-system'],
  ['ATOMICS', 'svm && !svm-atomics', ATOMIC],
];

const sharing = (kind: string): Partial<Rule> => ({
  tries: [ANY_FUNCTION, `the memory that CL_DEVICE_SVM_${kind} promises`],
  titles: {
    'wrong-value': `The host and the device do not share the memory that CL_DEVICE_SVM_${kind} promises`,
  },
});

eachDevice('opencl/svm', (device) => {
  const spec = 'clSVMAlloc';
  const claim = (): Fact => device.reported('CL_DEVICE_SVM_CAPABILITIES');

  async function expectAllocation(flags: string, isDue = true): Promise<Call> {
    const memory = svmMemory(device, 'shared', flags, PAGE);
    const reason = `CL_DEVICE_SVM_CAPABILITIES is ${show(claim().value)}`;
    const address = expect((await memory.result()).returned, reason).given(claim());
    (isDue ? address.not : address).to.equal(null);
    return memory;
  }

  /** The host writes and a command reads. Then a command writes, by a fill or a copy, and the host reads. */
  async function expectShared(memory: Call, { needsMap = false, fills = true } = {}): Promise<void> {
    const calls = new Sequence(device, [memory]);
    const onHost = (access: () => Call): Call => {
      if (needsMap) calls.enqueue('clEnqueueSVMMap', [true, 'CL_MAP_READ|CL_MAP_WRITE', memory, PAGE]);
      const call = access();
      if (needsMap) calls.enqueue('clEnqueueSVMUnmap', [memory]);
      return call;
    };
    const last = memory.plus(PAGE - 4);
    onHost(() => calls.call('memset', [memory, FROM_HOST, PAGE]));
    const copied = calls.enqueue('clEnqueueSVMMemcpy', [true, out('cl_uint'), memory, 4]);
    if (fills) calls.enqueue('clEnqueueSVMMemFill', [memory, bytes(Uint8Array.of(FROM_DEVICE)), 1, PAGE]);
    else calls.enqueue('clEnqueueSVMMemcpy', [true, last, array('cl_uint', [wordOf(FROM_DEVICE)]), 4]);
    calls.finish();
    const written = onHost(() => calls.peek(last));
    await calls.run();
    return together({
      'from-host': async () =>
        expect(await copied.read(), 'after the host wrote').to.equal(wordOf(FROM_HOST)),
      'to-host': async () =>
        expect(await written.read(), 'after a command wrote').to.equal(wordOf(FROM_DEVICE)),
    });
  }

  for (const [kind, when, flags, needsMap] of BUFFERS) {
    const rule = `With CL_DEVICE_SVM_${kind}, commands and the host share the memory from clSVMAlloc, ${needsMap ? 'through' : 'without'} a map.`;
    check(`claim/CL_DEVICE_SVM_${kind}`, { rule, spec, when, ...sharing(kind) }, async () =>
      expectShared(await expectAllocation(flags), { needsMap }),
    );
  }
  check(
    'claim/CL_DEVICE_SVM_FINE_GRAIN_SYSTEM',
    {
      rule: "Commands and the host share the C library's memory without a map.",
      spec: 'CL_DEVICE_SVM_CAPABILITIES',
      when: 'svm-fine-system',
      ...sharing('FINE_GRAIN_SYSTEM'),
    },
    () => expectShared(hostMemory(device, 'system', PAGE), { fills: false }),
  );
  check(
    'claim/CL_DEVICE_SVM_FINE_GRAIN_SYSTEM/fill',
    {
      rule: "clEnqueueSVMMemFill should take the C library's memory, although its text names only that of clSVMAlloc.",
      spec: 'clEnqueueSVMMemFill',
      when: 'svm-fine-system',
      advisory: true,
      tries: ['clEnqueueSVMMemFill', "the C library's memory"],
    },
    () => leftOpen(() => expectShared(hostMemory(device, 'filled-system', PAGE))),
  );
  check(
    'claim/CL_DEVICE_SVM_ATOMICS',
    { rule: 'clSVMAlloc takes CL_MEM_SVM_ATOMICS.', spec, when: 'svm-atomics && svm-fine-buffer' },
    () => expectAllocation(ATOMIC),
  );
  for (const [kind, when, flags, advisory] of ABSENT) {
    const rule = `Without CL_DEVICE_SVM_${kind}, clSVMAlloc gives NULL for CL_MEM_SVM_${kind}.`;
    check(`absent/CL_DEVICE_SVM_${kind}`, { rule, spec, when, advisory }, () =>
      expectAllocation(flags, false),
    );
  }

  check(
    'absent/allocation',
    {
      ...WITHOUT_SVM,
      rule: 'Without SVM, clSVMAlloc gives NULL and clSVMFree does nothing.',
      covers: ['OPT-02'],
    },
    async () => {
      // This comes first, because a driver that does allocate would really free the C library's memory below.
      await expectAllocation(COARSE, false);
      const memory = hostMemory(device, 'not-freed', PAGE);
      const calls = new Sequence(device, [memory]);
      calls.call('memset', [memory, FROM_HOST, PAGE]);
      calls.call('clSVMFree', [device.context, memory]);
      const word = calls.peek(memory);
      await calls.run();
      expect(await word.read(), 'after clSVMFree').to.equal(wordOf(FROM_HOST));
    },
  );

  const rule = 'Without SVM, each clEnqueueSVM function gives CL_INVALID_OPERATION.';
  check(
    'absent/commands',
    {
      ...WITHOUT_SVM,
      rule,
      when: `${WITHOUT_SVM.when} && !custom`,
      tries: ['clEnqueueSVM', 'a device without SVM'],
      covers: ['OPT-03'],
    },
    () => {
      const memory = hostMemory(device, 'not-shared', PAGE);
      // With these arguments, no command does harm if a driver carries it out.
      const commands: CommandPlan[] = [
        ['clEnqueueSVMFree', [0, null, null, null]],
        ['clEnqueueSVMMemcpy', [true, memory, memory.plus(64), 4]],
        ['clEnqueueSVMMemFill', [memory, bytes(Uint8Array.of(0)), 1, 4]],
        ['clEnqueueSVMMap', [true, 'CL_MAP_READ', memory, 4]],
        ['clEnqueueSVMUnmap', [memory]],
        ['clEnqueueSVMMigrateMem', [1, array('pointer', [memory]), null, 0]],
      ];
      return forEvery(commands, ([name, args]) =>
        expectStatus(
          device.call(name, [device.queue, ...args, ...NO_EVENTS]),
          'CL_INVALID_OPERATION',
          claim(),
        ),
      );
    },
  );
});
