// RUN: %{run} %s
import { array, bytes, check, eachDevice, expect, forEvery, out, show } from 'infocheck';
import type { Call, Fact, FunctionName, Handle, Input, Value } from 'infocheck';
import {
  allocateSvm,
  hostMemory,
  NO_EVENTS,
  PAGE,
  Sequence,
  wordOf,
  wordRead,
} from '../support/memory-calls.ts';
import { expectRefused } from '../support/memory-claims.ts';

const CAPABILITIES = 'CL_DEVICE_SVM_CAPABILITIES';
const COARSE = 'CL_MEM_READ_WRITE';
const FINE = `${COARSE}|CL_MEM_SVM_FINE_GRAIN_BUFFER`;
const ATOMIC = `${FINE}|CL_MEM_SVM_ATOMICS`;
const [FROM_HOST, FROM_DEVICE] = [0x44, 0x55];
const WITHOUT_SVM = { spec: 'opencl-3.0-backwards-compatibility', when: 'opencl-3.0+ && !svm' };

eachDevice('opencl/svm', (device) => {
  const claim = (): Fact<Value> => device.reported(CAPABILITIES);
  const reason = (): string => `${CAPABILITIES} is ${show(claim().value)}`;

  const allocation = (flags: string): Call => allocateSvm(device, 'shared', flags, PAGE);

  async function allocate(flags: string): Promise<Call> {
    const { returned } = await allocation(flags).result();
    expect(returned, reason()).given(claim()).not.to.equal(null);
    return allocation(flags);
  }

  async function expectNoAllocation(flags: string): Promise<void> {
    const { returned } = await allocation(flags).result();
    expect(returned, reason()).given(claim()).to.equal(null);
  }

  /** The host writes and a command reads; then a command writes and the host reads. */
  async function expectShared(memory: Call, { needsMap = false } = {}): Promise<void> {
    const calls = new Sequence(device, memory);
    const onHost = (access: () => Call): Call => {
      if (needsMap) calls.enqueue('clEnqueueSVMMap', [true, 'CL_MAP_READ|CL_MAP_WRITE', memory, PAGE]);
      const call = access();
      if (needsMap) calls.enqueue('clEnqueueSVMUnmap', [memory]);
      return call;
    };
    onHost(() => calls.call('memset', [memory, FROM_HOST, PAGE]));
    const copied = calls.enqueue('clEnqueueSVMMemcpy', [true, out('cl_uint'), memory, 4]);
    calls.enqueue('clEnqueueSVMMemFill', [memory, bytes(Uint8Array.of(FROM_DEVICE)), 1, PAGE]);
    calls.finish();
    const filled = onHost(() => calls.peek(memory.plus(PAGE - 4)));
    await calls.run();
    expect(await wordRead(copied), 'after the host wrote').to.equal(wordOf(FROM_HOST));
    expect(await wordRead(filled), 'after clEnqueueSVMMemFill').to.equal(wordOf(FROM_DEVICE));
  }

  check(
    'claim/CL_DEVICE_SVM_COARSE_GRAIN_BUFFER',
    {
      rule: 'clSVMAlloc gives memory that commands and, while it is mapped, the host share.',
      spec: 'clSVMAlloc',
      when: 'svm-coarse-buffer',
    },
    async () => expectShared(await allocate(COARSE), { needsMap: true }),
  );

  check(
    'claim/CL_DEVICE_SVM_FINE_GRAIN_BUFFER',
    {
      rule: 'clSVMAlloc gives fine-grained memory that commands and the host share without a map.',
      spec: 'clSVMAlloc',
      when: 'svm-fine-buffer',
    },
    async () => expectShared(await allocate(FINE)),
  );

  check(
    'claim/CL_DEVICE_SVM_FINE_GRAIN_SYSTEM',
    {
      rule: "Commands and the host share the C library's memory without a map.",
      spec: CAPABILITIES,
      when: 'svm-fine-system',
    },
    () => expectShared(hostMemory(device, 'system', PAGE)),
  );

  check(
    'claim/CL_DEVICE_SVM_ATOMICS',
    {
      rule: 'clSVMAlloc gives fine-grained memory with CL_MEM_SVM_ATOMICS.',
      spec: 'clSVMAlloc',
      when: 'svm-atomics && svm-fine-buffer',
    },
    () => allocate(ATOMIC),
  );

  check(
    'absent/CL_DEVICE_SVM_FINE_GRAIN_BUFFER',
    {
      rule: 'Without fine-grained sharing, clSVMAlloc gives NULL for CL_MEM_SVM_FINE_GRAIN_BUFFER.',
      spec: 'clSVMAlloc',
      when: 'svm && !svm-fine-buffer',
      advisory: 'svm-fine-system',
    },
    () => expectNoAllocation(FINE),
  );

  check(
    'absent/CL_DEVICE_SVM_ATOMICS',
    {
      rule: 'Without SVM atomics, clSVMAlloc gives NULL for CL_MEM_SVM_ATOMICS.',
      spec: 'clSVMAlloc',
      when: 'svm && !svm-atomics',
    },
    () => expectNoAllocation(ATOMIC),
  );

  check(
    'absent/allocation',
    {
      ...WITHOUT_SVM,
      rule: 'Without SVM, clSVMAlloc gives NULL and clSVMFree does nothing.',
      covers: ['OPT-02'],
    },
    async () => {
      // A driver that does allocate would really free.
      await expectNoAllocation(COARSE);
      const memory = hostMemory(device, 'not-freed', PAGE);
      const calls = new Sequence(device, memory);
      calls.call('memset', [memory, FROM_HOST, PAGE]);
      calls.call('clSVMFree', [device.context, memory]);
      const kept = calls.peek(memory);
      await calls.run();
      expect(await wordRead(kept), 'after clSVMFree').to.equal(wordOf(FROM_HOST));
    },
  );

  /** Arguments with which each command does no harm if a driver carries it out. */
  const commandsOn = (memory: Handle): [FunctionName, Input[]][] => [
    ['clEnqueueSVMFree', [0, null, null, null]],
    ['clEnqueueSVMMemcpy', [true, memory, memory.plus(64), 4]],
    ['clEnqueueSVMMemFill', [memory, bytes(Uint8Array.of(0)), 1, 4]],
    ['clEnqueueSVMMap', [true, 'CL_MAP_READ', memory, 4]],
    ['clEnqueueSVMUnmap', [memory]],
    ['clEnqueueSVMMigrateMem', [1, array('pointer', [memory]), null, 0]],
  ];

  check(
    'absent/commands',
    {
      ...WITHOUT_SVM,
      rule: 'Without SVM, each clEnqueueSVM function gives CL_INVALID_OPERATION.',
      covers: ['OPT-03'],
    },
    () =>
      forEvery(commandsOn(hostMemory(device, 'not-shared', PAGE)), async ([command, args]) => {
        const result = await device.call(command, [device.queue, ...args, ...NO_EVENTS]).result();
        expectRefused(device, result, 'CL_INVALID_OPERATION', reason(), claim());
      }),
  );
});
