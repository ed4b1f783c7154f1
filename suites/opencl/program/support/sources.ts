/** A program's source, in each form that clCreateProgramWithSource takes. */
import type { Dimensions } from 'infocheck';

export const FAILURE_TEXT = 'this_build_must_fail';

const HEAD = 'kernel void first(global int *out)';
const REST = ` { *out = 1; }
#ifdef SECOND
kernel void second(global int *out) { *out = 2; }
#endif
#ifdef FAIL
#error ${FAILURE_TEXT}
#endif
`;

/** Options choose whether it has a second kernel, and whether it builds. */
export const SOURCE = HEAD + REST;

export interface Source {
  strings: string[];
  lengths: number[] | null;
  /** What they stand for, if that is not SOURCE. */
  joined?: string;
  hasNoKernel?: boolean;
  /** Its lengths count a NUL, which a compiler may not take. */
  holdsNul?: boolean;
}

const whole = (joined: string): Source => ({ strings: [joined], lengths: null, joined });

export const SOURCES: Dimensions<Source>[string] = {
  'one-string': { strings: [SOURCE], lengths: null },
  'several-strings': { strings: [HEAD, `${REST}#error past the length\n`], lengths: [0, REST.length] },
  'empty-strings': { strings: ['', HEAD, '', REST, ''], lengths: null },
  'lengths-that-count-the-nul': {
    strings: [HEAD, REST],
    lengths: [HEAD.length + 1, REST.length + 1],
    holdsNul: true,
  },
  'long-source': whole(`/* ${'größer 100%s \\n '.repeat(300)}*/\r\n${SOURCE.trimEnd()}`),
  'no-kernel': { ...whole('int helper(int number) { return number; }\n'), hasNoKernel: true },
};
