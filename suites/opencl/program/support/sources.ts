/** A program's source in each form that clCreateProgramWithSource takes, and options in each form that a build takes. */
import type { Dimensions } from 'infocheck';

export const FAILURE_TEXT = 'this_build_must_fail';
export const KEPT_BYTES = 400;

const HEAD = 'kernel void first(global int *out)';
const REST = ` { *out = 1; }
#if defined(SECOND)
kernel void second(global int *out) { *out = 2; }
#elif defined(FAIL)
#error ${FAILURE_TEXT}
#elif defined(UNRESOLVED)
int nowhere(void);
kernel void second(global int *out) { *out = nowhere(); }
#elif defined(KEPT)
global int kept[${KEPT_BYTES / 4}];
kernel void second(global int *out) { *out = kept[*out]++; }
#endif
#ifdef LOGGED
#pragma message("this build has a log")
#endif
`;

/** Options choose whether it has a second kernel, a global variable or a log, and whether it builds. */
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
  'a-nul-inside': { strings: [`${HEAD}\0${REST}`], lengths: [SOURCE.length + 1], holdsNul: true },
  'lengths-that-count-the-nul': {
    strings: [HEAD, REST],
    lengths: [HEAD.length + 1, REST.length + 1],
    holdsNul: true,
  },
  'long-source': whole(`/* ${'größer 100%s \\n '.repeat(300)}*/\r\n${SOURCE.trimEnd()}`),
  'no-kernel': { ...whole('int helper(int number) { return number; }\n'), hasNoKernel: true },
  'empty-source': { ...whole(''), hasNoKernel: true },
};

/** Legal options that must come back as they were given, each odd in one way, and the devices that take them. */
export const ODD_OPTIONS: Record<string, [options: string, when?: string]> = {
  'empty-options': [''],
  'spaced-options': ['  -D SPACED=1   -w '],
  'short-options': ['-D A -DB -I .'],
  'long-options': [`-DLONG=${'9'.repeat(900)}`],
  'repeated-options': ['-DTWICE=%s -w -DTWICE=%s -w'],
  'options-as-values': ['-DONE=-create-library -DTWO=-g -DTHREE=-cl-std=CL9.9'],
  'options-for-constants': ['-cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable -Werror'],
  'options-for-speed': [
    '-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only -cl-fast-relaxed-math',
  ],
  'argument-info': ['-cl-std=CL1.2 -cl-kernel-arg-info', 'opencl-1.2+'],
  'debug-info': ['-g', 'opencl-2.0+'],
  'uniform-work-groups': ['-cl-uniform-work-group-size', 'opencl-2.0+'],
  'a-quoted-folder': ['-I "a folder"', 'opencl-2.2+'],
};
