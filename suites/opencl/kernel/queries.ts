// RUN: %{run} %s
import {
  array,
  check,
  checkObjects,
  eachDevice,
  expect,
  expectStatus,
  fail,
  forEvery,
  out,
  setUp,
  show,
  unsupported,
} from 'infocheck';
import type { Answer, Made } from 'infocheck';
import { kernelOf, programWith } from '../program/support/shared.ts';
import { HINTS, requiredSize } from './support/sources.ts';

eachDevice('opencl/kernel', (device) => {
  const named = async (kernel: string, count: number, attributes: string[] = []): Promise<Made> => ({
    handle: await kernelOf(device, kernel),
    answers: {
      CL_KERNEL_FUNCTION_NAME: kernel,
      CL_KERNEL_NUM_ARGS: count,
      CL_KERNEL_CONTEXT: device.context,
      CL_KERNEL_PROGRAM: (await programWith(device, kernel)).created,
      // The form of the list is another check's matter.
      CL_KERNEL_ATTRIBUTES: (answer: Answer) => {
        const packed = answer.fact.as('the text without spaces of', (list) =>
          String(list).replace(/\s/g, ''),
        );
        if (attributes.length === 0) expect(packed).to.equal('');
        for (const attribute of attributes) expect(packed).to.include(attribute);
      },
    },
  });
  const sized = (): Promise<Made> =>
    named('sized', 1, [`reqd_work_group_size(${requiredSize(device).join()})`]);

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
      CL_KERNEL_ATTRIBUTES: 'the attributes in its source',
    },
    specimens: [
      { name: 'plain', description: 'a kernel with one argument', make: () => named('plain', 1) },
      { name: 'without-arguments', make: () => named('nothing', 0) },
      { name: 'with-arguments', make: () => named('takes_pointers', 5) },
      { name: 'with-required-size', make: sized },
      { name: 'with-hints', make: () => named('hinted', 1, HINTS) },
      {
        name: 'cloned',
        description: 'a cloned kernel',
        when: 'opencl-2.1+',
        make: async (name) => {
          const { handle, answers } = await sized();
          return { handle: device.call('clCloneKernel', [handle], { name }), answers };
        },
      },
      {
        name: 'with-all-of-its-program',
        description: 'a kernel from clCreateKernelsInProgram',
        make: async (name) => {
          const { handle, created } = await programWith(device, 'plain');
          const madeBy = device.call('clCreateKernelsInProgram', [handle, 3, out('cl_kernel[3]'), null], {
            name,
          });
          const answers = { CL_KERNEL_CONTEXT: device.context, CL_KERNEL_PROGRAM: created };
          return { handle: madeBy.element(), madeBy, answers };
        },
      },
    ],
  });

  check(
    'form/CL_KERNEL_ATTRIBUTES',
    {
      rule: 'Attributes come as they were written inside __attribute__((...)), with spaces between them.',
      spec: 'CL_KERNEL_ATTRIBUTES',
      when: 'opencl-1.2+ && compiler',
    },
    async () => {
      const kernel = await kernelOf(device, 'hinted');
      const answer = await setUp(() => kernel.ask('CL_KERNEL_ATTRIBUTES'));
      if (!answer.succeeded || answer.bytes.indexOf(0) !== answer.bytes.length - 1)
        unsupported('needs a well-formed answer');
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
