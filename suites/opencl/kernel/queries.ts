// RUN: %{run} %s
import { array, check, eachDevice, expect, forEvery, out, text, unsupported } from 'infocheck';
import type { Answer, Call, Handle } from 'infocheck';
import {
  built,
  kernelOf,
  plain,
  PLAIN_KERNEL,
  requiredSize,
  setUp,
  showcase,
  type Program,
} from '../support/programs.ts';
import { checkReferenceCount, isHeld } from '../support/reference-counts.ts';
import { HINTS } from '../support/showcase-source.ts';
import { checkObjects, type Made } from '../support/specimens.ts';

/** The form of the list is another check's matter. */
const mentions =
  (attributes: string[]) =>
  (answer: Answer): void => {
    const packed = answer.fact.as('the text without spaces of', (list) => String(list).replace(/\s/g, ''));
    if (attributes.length === 0) expect(packed).to.equal('');
    for (const attribute of attributes) expect(packed).to.include(attribute);
  };

eachDevice('opencl/kernel', (device) => {
  const made = (
    handle: Handle,
    program: Program,
    name: string,
    count: number,
    attributes: string[] = [],
  ): Made => ({
    handle,
    answers: {
      CL_KERNEL_FUNCTION_NAME: name,
      CL_KERNEL_NUM_ARGS: count,
      CL_KERNEL_REFERENCE_COUNT: isHeld,
      CL_KERNEL_CONTEXT: device.context,
      CL_KERNEL_PROGRAM: program.created,
      CL_KERNEL_ATTRIBUTES: mentions(attributes),
    },
  });
  const named = async (program: Program, name: string, count: number, attributes?: string[]): Promise<Made> =>
    made(await kernelOf(device, program, name), program, name, count, attributes);
  const sizeAttribute = (): string[] => [`reqd_work_group_size(${requiredSize(device).join()})`];

  checkObjects(device, {
    object: 'kernel',
    when: 'compiler',
    creation: 'clCreateKernel',
    nullHandle: ['CL_INVALID_KERNEL'],
    specimens: [
      { name: 'plain', make: () => named(plain(device), PLAIN_KERNEL, 1) },
      { name: 'without-arguments', make: () => named(plain(device), 'nothing', 0) },
      { name: 'with-arguments', make: () => named(showcase(device), 'takes_pointers', 5) },
      { name: 'with-required-size', make: () => named(showcase(device), 'sized', 1, sizeAttribute()) },
      { name: 'with-hints', make: () => named(showcase(device), 'hinted', 1, HINTS) },
      {
        name: 'cloned',
        when: 'opencl-2.1+',
        make: async (name) => {
          const clone = device.call('clCloneKernel', [await kernelOf(device, showcase(device), 'sized')], {
            name,
          });
          return made(clone, showcase(device), 'sized', 1, sizeAttribute());
        },
      },
      {
        name: 'with-all-of-its-program',
        make: async (name) => {
          const program = plain(device);
          const args = [await built(device, program), 3, out('cl_kernel[3]'), null];
          const madeBy = device.call('clCreateKernelsInProgram', args, { name });
          const answers = { CL_KERNEL_CONTEXT: device.context, CL_KERNEL_PROGRAM: program.created };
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
      const kernel = await kernelOf(device, showcase(device), 'hinted');
      const answer = await setUp(() => kernel.ask('CL_KERNEL_ATTRIBUTES'));
      if (!answer.succeeded || answer.bytes.indexOf(0) !== answer.bytes.length - 1)
        unsupported('needs a well-formed answer');
      expect(answer.fact.as('the attributes in', (list) => list.match(/\S+/g) ?? [])).to.have.members(HINTS);
    },
  );

  checkReferenceCount(device, {
    query: 'CL_KERNEL_REFERENCE_COUNT',
    retain: 'clRetainKernel',
    release: 'clReleaseKernel',
    when: 'compiler',
    make: (name) => device.call('clCreateKernel', [plain(device).handle, text(PLAIN_KERNEL)], { name }),
  });

  check(
    'unadvertised/svm',
    {
      rule: 'With no SVM, clSetKernelArgSVMPointer and clSetKernelExecInfo give CL_INVALID_OPERATION.',
      spec: 'clSetKernelArgSVMPointer',
      when: 'opencl-3.0+ && compiler && !svm',
      advisory: 'custom',
      covers: ['OPT-03'],
    },
    async () => {
      const kernel = await kernelOf(device, plain(device), PLAIN_KERNEL, 'without-svm');
      const calls: Call[] = [
        device.call('clSetKernelArgSVMPointer', [kernel, 0, null]),
        device.call('clSetKernelExecInfo', [
          kernel,
          'CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM',
          4,
          array('cl_bool', [false]),
        ]),
      ];
      await forEvery(calls, async (call) =>
        expect((await call.result()).status)
          .given(device.reported('CL_DEVICE_SVM_CAPABILITIES'))
          .to.equal('CL_INVALID_OPERATION'),
      );
    },
  );
});
