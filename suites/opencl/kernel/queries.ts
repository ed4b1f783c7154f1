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
import type { Answer, Answers, Call, Made, Specimen } from 'infocheck';
import { kernelsIn, plain } from '../program/support/programs.ts';
import { kernelOf, optionalKernel, programWith } from '../program/support/shared.ts';
import { prepare } from './support/launches.ts';
import { kernelFrom, origins } from './support/origins.ts';
import { signatures } from './support/signatures.ts';
import { HINTS, sizeAttribute } from './support/sources.ts';

eachDevice('opencl/kernel', (device) => {
  const answersOf = (kernel: string, count: number, program: Call, attributes: string[] = []): Answers => ({
    CL_KERNEL_FUNCTION_NAME: kernel,
    CL_KERNEL_NUM_ARGS: count,
    CL_KERNEL_CONTEXT: device.context,
    CL_KERNEL_PROGRAM: program,
    // The form of the list is another check's matter.
    CL_KERNEL_ATTRIBUTES: (answer: Answer) => {
      const packed = answer.fact.as('the text without spaces of', (list) => String(list).replace(/\s/g, ''));
      if (attributes.length === 0) expect(packed).to.equal('');
      for (const attribute of attributes.filter((one) => !packed.value.includes(one)))
        fail(
          `${answer.description} is ${show(answer.value)}, which lacks ${attribute}`,
          answer.fact.expecting({ includes: [attribute] }),
        );
    },
  });
  const named = async (kernel: string, count: number, attributes?: string[]): Promise<Made> => ({
    handle: await (kernel in signatures(device) ? optionalKernel : kernelOf)(device, kernel),
    answers: answersOf(kernel, count, (await programWith(device, kernel)).created, attributes),
  });
  const sized = (): Promise<Made> => named('sized', 1, [sizeAttribute(device)]);

  // An empty `creation` gives them no `create/` check.
  const ofEachSignature = Object.entries(signatures(device)).map(([kernel, [, ...parameters]]): Specimen => ({
    name: kernel,
    description: `the kernel ${kernel}`,
    creation: '',
    make: () => named(kernel, parameters.length),
  }));
  const ofEachOrigin = origins(device).map((origin): Specimen => ({
    ...origin.specimen,
    make: async () => {
      const handle = await kernelFrom(device, origin);
      const answers = answersOf(origin.kernel, origin.argumentCount, (await origin.program()).created);
      // From OpenCL 2.1, a kernel that is not from a source has no attributes. Drivers keep them, so either will do.
      return { handle, answers: { ...answers, ...(origin.size && { CL_KERNEL_ATTRIBUTES: undefined }) } };
    },
  }));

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
      { name: 'without-arguments', make: () => named('nothing', 0, [sizeAttribute(device)]) },
      { name: 'with-arguments', make: () => named('shares_local', 3) },
      ...ofEachSignature,
      ...ofEachOrigin,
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
        name: 'with-arguments-set',
        description: 'a kernel whose arguments have been set',
        make: async () => ({
          ...(await named('uses_local', 3)),
          madeBy: await kernelOf(device, 'uses_local', 'with-arguments-set'),
          handle: (
            await prepare(device, { name: 'with-arguments-set', kernel: 'uses_local', args: [[4, null]] })
          ).kernel,
        }),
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
