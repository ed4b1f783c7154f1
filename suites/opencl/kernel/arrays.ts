// RUN: %{run} %s
import { checkArrays, eachDevice, type Input } from 'infocheck';
import { built, program } from '../program/support/programs.ts';

eachDevice('opencl/kernel', (device) => {
  const withKernels = (count: number) => async (): Promise<Input[]> => {
    const kernels = Array.from({ length: count }, (_, at) => `kernel void number${at}(void) {}\n`);
    const source = `int helper(void) { return 1; }\n${kernels.join('')}`;
    return [await built(device, program(device, `program-of-${count}-kernels`, source))];
  };
  checkArrays(device, {
    call: 'clCreateKernelsInProgram',
    when: 'compiler',
    element: 'cl_kernel',
    makesObjects: true,
    lists: () => ({
      'a program of three kernels': withKernels(3),
      'a program of one kernel': withKernels(1),
    }),
  });
});
