/** Compiles the probe with every part that the implementation can take. */
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sources from '../../generated/sycl-probe.ts';
import { DECLARATIONS, declaredFor, SOURCE_KERNELS } from '../cpp/kernels.ts';
import { partsFile, probeParts } from '../cpp/parts.ts';
import type { Implementation } from '../evidence.ts';
import { buildFailure, errorsByLine, linkFailure, runCompiler } from './compiler.ts';
import { Headers } from './headers.ts';
import type { Toolchain } from './toolchain.ts';

const LONGEST_REASON = 300;

/** A symbol that the headers declare and no library defines then costs its own result, not the build. */
const LATE_BINDING = '-Wl,--warn-unresolved-symbols,--allow-shlib-undefined,--export-dynamic,-z,lazy';

/** The linker's warning of a symbol that is neither the implementation's nor OpenCL's: a library is missing from the flags. */
const FOREIGN_SYMBOL = /undefined (reference to|symbol:) `?(?!.*sycl|cl[A-Z])\w/;

export interface Compiled {
  implementation: Implementation;
  /** Why each part that should be there is not. */
  leftOut: Record<string, string>;
  /** The headers and libraries that it was made from. */
  inputs: string[];
}

export function probeCommand({ compile, link }: Toolchain): string[] {
  // With --trace the linker names its inputs.
  return [...compile, '-w', '-O0', 'main.cpp', '-o', 'probe', ...link, '-ldl', LATE_BINDING, '-Wl,--trace'];
}

/** Leaves `probe` in the folder. */
export async function compileProbe(
  folder: string,
  toolchain: Toolchain,
  signal: AbortSignal,
): Promise<Compiled> {
  for (const [name, text] of Object.entries(sources)) writeFileSync(join(folder, name), text);
  writeFileSync(join(folder, 'headers.cpp'), '#include "headers.hpp"\n');
  const { compile, link } = toolchain;
  const preprocessed = await runCompiler(
    [...compile, '-w', '-E', '-dD', 'headers.cpp', ...link],
    folder,
    signal,
  );
  if (!preprocessed.succeeded) throw buildFailure(compile[0], preprocessed);
  const headers = new Headers(preprocessed.output);
  // DPC++'s headers under a host compiler are the one case without this macro.
  const hasSourceKernels = toolchain.isSyclCompiler || headers.macros.has('SYCL_LANGUAGE_VERSION');
  const isMet = (needs: string): boolean =>
    needs === SOURCE_KERNELS ? hasSourceKernels : headers.macros.has(needs);
  const wanted = probeParts(headers.enumeratorsOf).filter(({ needs }) => !needs || isMet(needs));
  const leftOut = new Map<string, string>();
  for (const { name, code } of wanted) {
    const undeclared = headers.undeclaredIn(
      [code, ...declaredFor(code).map((one) => DECLARATIONS[one])].join(' '),
    );
    if (undeclared) leftOut.set(name, `${undeclared} is not declared`);
  }
  const command = [
    ...probeCommand(toolchain),
    ...(headers.macros.has('__clang__') ? ['-ferror-limit=0'] : []),
  ];

  // Usually the first round succeeds. Each later one has fewer parts.
  for (;;) {
    const parts = wanted.filter(({ name }) => !leftOut.has(name));
    writeFileSync(join(folder, 'parts.inc'), partsFile(parts));
    const run = await runCompiler(command, folder, signal);
    if (run.succeeded && existsSync(join(folder, 'probe'))) {
      const unlinked = run.messages.split('\n').filter((line) => FOREIGN_SYMBOL.test(line));
      if (unlinked.length > 0) throw linkFailure(unlinked);
      const libraries = run.output.match(/\/[^()\n]+/g) ?? [];
      return {
        implementation: {
          implementation: headers.implementation,
          hasSourceKernels,
          macros: headers.featureMacros,
        },
        leftOut: Object.fromEntries(leftOut),
        inputs: [...new Set([...headers.files, ...libraries])].filter(
          (file) => !file.startsWith(folder) && existsSync(file),
        ),
      };
    }
    const before = leftOut.size;
    for (const [line, error] of errorsByLine(run.messages, 'parts.inc')) {
      const part = parts[line - 1];
      if (part) leftOut.set(part.name, `the compiler says: ${error.slice(0, LONGEST_REASON)}`);
    }
    if (leftOut.size === before) throw buildFailure(command[0], run);
  }
}
