// RUN: %{run} %s
import { advised, array, check, checkObjects, eachDevice, expect, expectStatus, fail } from 'infocheck';
import { forEvery, out, setUp, show, sweep, unsupported } from 'infocheck';
import type { Answer, Expected } from 'infocheck';
import { builtInKernel, builtInKernels, readyBuiltIn } from '../program/support/built-in-kernels.ts';
import { kernelsIn, plain } from '../program/support/programs.ts';
import { kernelOf, programWith } from '../program/support/shared.ts';
import { lackingFrom } from '../support/lists.ts';
import { placeOf } from '../support/places.ts';
import { nameOf } from './support/programs.ts';
import { HINTS } from './support/sources.ts';
import { kernelTables, programBehind, type Way } from './support/tables.ts';

/** The form of the list is another check's matter. */
const exactly = (declared: string[]) => (answer: Answer) => {
  const packed = (text: string): string => text.replace(/\s/g, '');
  const whole = String(answer.value);
  const found = whole.match(/\w+\s*\([^()]*\)/g) ?? (packed(whole) ? [whole] : []);
  const opening = `${answer.description} is ${show(whole)}`;
  for (const one of lackingFrom(found.map(packed), declared))
    fail(`${opening}, which lacks ${one}`, answer.fact.expecting({ includes: [one] }));
  for (const one of found.filter((attribute) => !declared.includes(packed(attribute))))
    fail(`${opening}, but ${one} was never declared`, answer.fact.expecting({ excludes: [one] }));
};

function attributesOf({ from, attributes = [] }: Way): Expected {
  if (from === undefined || from === 'rebuild') return exactly(attributes);
  // It is open whether a linked kernel is from source. That others have none is said from OpenCL 2.1.
  if (from === 'link') return (answer: Answer) => answer.value === '' || exactly(attributes)(answer);
  return advised('', '!opencl-2.1+');
}

eachDevice('opencl/kernel', (device) => {
  checkObjects(device, {
    object: 'kernel',
    when: 'compiler',
    creation: 'clCreateKernel',
    nullHandle: ['CL_INVALID_KERNEL'],
    counted: { retain: 'clRetainKernel', make: (name) => kernelOf(device, 'plain', name) },
    mustBe: {
      CL_KERNEL_FUNCTION_NAME: 'the name of its function',
      CL_KERNEL_NUM_ARGS: 'the number of its parameters',
      CL_KERNEL_CONTEXT: 'the context of its program',
      CL_KERNEL_PROGRAM: 'the program that it was made from',
      CL_KERNEL_ATTRIBUTES: 'the attributes in its source, or empty if its program was not made from source',
    },
    specimens: sweep(device, kernelTables(device), {
      named: {
        plain: { is: ['without-argument-info'] },
        'without-arguments': { is: ['without-arguments'] },
        'with-arguments': { is: ['with-local-arguments'] },
        'with-arguments-set': { is: ['with-local-arguments', 'set-local-arguments'] },
        'with-required-size': { is: ['with-a-required-size'] },
        'with-hints': { is: ['with-hints'] },
        'with-all-of-its-program': { is: ['made-with-all-others'] },
        'from-binary': { is: ['from-a-binary'] },
        'from-binary-with-required-size': { is: ['with-a-required-size', 'from-a-binary'] },
        'from-il': { is: ['from-SPIR-V'] },
        linked: { is: ['of-a-linked-program'] },
        cloned: { is: ['with-a-required-size', 'clone'] },
      },
      ask: async (object) => ({
        handle: object.handle,
        answers: {
          CL_KERNEL_FUNCTION_NAME: nameOf(device, object.way),
          CL_KERNEL_NUM_ARGS:
            object.way.from === 'built-in kernel' ? undefined : object.way.parameters.length,
          CL_KERNEL_CONTEXT: (await placeOf(device, object.way)).context,
          CL_KERNEL_PROGRAM: programBehind.get(object),
          CL_KERNEL_ATTRIBUTES: attributesOf(object.way),
        },
      }),
    }),
  });

  check(
    'claim/CL_DEVICE_BUILT_IN_KERNELS',
    {
      rule: 'Each listed built-in kernel should give a kernel object, at the latest once its program has been built.',
      spec: 'CL_DEVICE_BUILT_IN_KERNELS',
      when: 'built-in-kernels',
      advisory: true,
      titles: { refused: 'A listed built-in kernel cannot be had, even after a build of its program' },
    },
    () =>
      forEvery(builtInKernels(device), async (name) => {
        const from = await readyBuiltIn(device, name, await placeOf(device, { contextOf: 'one device' }));
        const listed = device.reported('CL_DEVICE_BUILT_IN_KERNELS');
        await expectStatus(
          builtInKernel(device, name, from),
          'CL_SUCCESS',
          `${show(name)} is listed`,
          listed,
        );
      }),
  );

  check(
    'count/clCreateKernelsInProgram',
    {
      rule: 'clCreateKernelsInProgram gives one kernel for each kernel function, and each says which it is.',
      spec: 'clCreateKernelsInProgram',
      when: 'compiler',
      titles: { 'wrong-value': "clCreateKernelsInProgram does not give each of a program's kernels once" },
    },
    async () => {
      const { handle } = await programWith(device, 'plain');
      const names = await kernelsIn(device, plain(device));
      const args = [handle, 4, out('cl_kernel[4]'), out('cl_uint')];
      const call = device.call('clCreateKernelsInProgram', args, { name: 'each' });
      expect(await call.read(1)).to.equal(names.length);
      const answers = await Promise.all(
        names.map((_, index) => call.element(index).ask('CL_KERNEL_FUNCTION_NAME')),
      );
      await forEvery(answers.entries(), async ([index, answer]) => {
        const earlier = answers.slice(0, index).map(({ needed }) => needed.value);
        expect(answer.needed).to.be.oneOf(names.filter((name) => !earlier.includes(name)));
        const count = await call.element(index).ask('CL_KERNEL_NUM_ARGS');
        expect(count.needed)
          .given(answer)
          .to.equal(answer.value === 'nothing' ? 0 : 1);
      });
    },
  );

  check(
    'form/CL_KERNEL_ATTRIBUTES',
    {
      rule: 'Attributes come as they were written inside __attribute__((...)), with spaces between them.',
      spec: 'CL_KERNEL_ATTRIBUTES',
      when: 'opencl-1.2+ && compiler',
      titles: { 'wrong-value': 'CL_KERNEL_ATTRIBUTES is not in the specified form' },
    },
    async () => {
      const kernel = await kernelOf(device, 'hinted');
      const answer = await setUp(() => kernel.ask('CL_KERNEL_ATTRIBUTES'));
      if (!answer.succeeded || answer.isMalformed) unsupported('needs a well-formed answer');
      const words = answer.value.match(/\S+/g) ?? [];
      if (words.toSorted().join(' ') !== HINTS.toSorted().join(' '))
        fail(
          `${answer.description} is ${show(answer.value)}; expected ${show(HINTS.join(' '))}, in any order`,
          answer.fact.expecting({ members: HINTS }),
        );
    },
  );

  check(
    'unadvertised/svm',
    {
      rule: 'With no SVM, clSetKernelArgSVMPointer and clSetKernelExecInfo give CL_INVALID_OPERATION.',
      spec: 'clSetKernelArgSVMPointer',
      when: 'opencl-3.0+ && compiler && !svm && !custom',
      tries: ['clSetKernel', 'a device without SVM'],
      covers: ['OPT-03'],
    },
    async () => {
      const kernel = await kernelOf(device, 'plain', 'without-svm');
      const setting = ['CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM', 4, array('cl_bool', [false])];
      const calls = [
        device.call('clSetKernelArgSVMPointer', [kernel, 0, null]),
        device.call('clSetKernelExecInfo', [kernel, ...setting]),
      ];
      const claim = device.reported('CL_DEVICE_SVM_CAPABILITIES');
      await forEvery(calls, (call) => expectStatus(call, 'CL_INVALID_OPERATION', claim));
    },
  );
});
