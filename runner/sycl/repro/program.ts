/** `infocheck repro` for SYCL: a C++ program that shows a fault. */
import type { FaultToShow, Reproducer } from '../../core/backend.ts';
import { UserError } from '../../errors.ts';
import { commentText, cString } from '../../opencl/repro/c-text.ts';
import { START_UP_KEY, type Result } from '../../report/model.ts';
import { KERNEL_NAMES } from '../cpp/objects.ts';
import type { StartUp } from '../evidence.ts';
import { SyclSubject } from '../subject.ts';
import { judgementOf, type Judgement } from './judgement.ts';
import { indented } from './steps.ts';
import { Unwritable } from './values.ts';

const HANG_SECONDS = 60;

const PRINTABLE = `static std::string printable(std::string text) {
  for (char &byte : text) byte = byte < ' ' || byte > '~' ? '?' : byte;
  return '"' + text + '"';
}`;

const SURVIVING = `int main() {
  // A child does the work, since the fault ends or hangs its process. It adds 100, unlike a driver that calls exit().
  if (fork() == 0) {
    alarm(${HANG_SECONDS});
    int found = look();
    std::cout.flush();
    _exit(100 + found);
  }
  int status = 0;
  wait(&status);
  if (WIFEXITED(status) && WEXITSTATUS(status) >= 100 && WEXITSTATUS(status) <= 102) return WEXITSTATUS(status) - 100;
  std::cout << "The process died or hung\\n";
  return 1;
}`;

/** The headers that a program needs if its code matches the pattern. */
const INCLUDES: [RegExp, string[]][] = [
  [/std::(count|all_of|any_of)/, ['algorithm']],
  [/std::regex/, ['regex']],
  [/fork\(/, ['sys/wait.h', 'unistd.h']],
  [/backend::opencl>/, ['sycl/backend/opencl.hpp']],
];

function buildCommand({ implementation = '', hasSourceKernels }: StartUp, usesOpencl: boolean): string {
  const rest = `repro.cpp -o repro${usesOpencl ? ' -lOpenCL' : ''}`;
  if (implementation.startsWith('AdaptiveCpp')) return `acpp ${rest}`;
  if (!implementation.startsWith('DPC++')) return `c++ ${rest} $SYCL_FLAGS`;
  if (hasSourceKernels) return `icpx -fsycl -w ${rest}`;
  return `g++ -std=c++17 -w -isystem "$SYCL_ROOT/include" ${rest} -L"$SYCL_ROOT/lib" -Wl,-rpath,"$SYCL_ROOT/lib" -lsycl`;
}

/** Finds the platform by name and the device by its place, since a device's name may depend on the machine. */
function search({ record, platform, results }: FaultToShow): string[] {
  const args =
    record.kind === 'device'
      ? `platform, platform.get_devices().at(${Number(record.index?.split(':')[1]) || 0})`
      : 'platform';
  const calls = results.map((_, index) => `check${index + 1}(${args})`);
  const { name } = platform.values;
  return [
    'for (sycl::platform platform : sycl::platform::get_platforms()) {',
    ...(typeof name === 'string'
      ? [`  if (platform.get_info<sycl::info::platform::name>() != ${cString(name)}) continue;`]
      : []),
    ...(calls.length === 1
      ? [`  return ${calls[0]};`]
      : [
          `  std::vector<int> all{${calls.join(', ')}};`,
          '  return std::count(all.begin(), all.end(), 1) ? 1 : std::count(all.begin(), all.end(), 2) ? 2 : 0;',
        ]),
    '}',
    'std::cout << "The platform is not there\\n";',
    'return 2;',
  ];
}

function judged(result: Result, subject: SyclSubject): Judgement {
  try {
    return judgementOf(result, subject);
  } catch (error) {
    throw error instanceof Unwritable
      ? new UserError(`${result.id} rests on nothing that a program could ask again`)
      : error;
  }
}

function checkFunction(
  { id, message = '' }: Result,
  { lines }: Judgement,
  number: number,
  kind: string,
): string {
  const parameters = `sycl::platform platform${kind === 'device' ? ', sycl::device device' : ''}`;
  return [
    `/* ${commentText(id)}`,
    `   ${commentText(message)} */`,
    `static int check${number}(${parameters}) {`,
    indented(lines),
    '}',
  ].join('\n');
}

/** `main`, and the function that it calls where the fault may end the process. */
function mainFunctions(fault: FaultToShow, isStartUp: boolean): string[] {
  const mayDie = isStartUp || fault.results.some(({ citations }) => citations?.[0]?.facet === 'survival');
  const work = isStartUp
    ? ['std::cout << sycl::platform::get_platforms().size() << " platforms\\n";', 'return 0;']
    : search(fault);
  const look = [
    `${mayDie ? 'static int look' : 'int main'}() try {`,
    indented(work),
    '} catch (const std::exception &error) {',
    `  std::cout << "It could not look: " << printable(error.what()) << '\\n';`,
    `  return ${isStartUp ? 1 : 2};`,
    '}',
  ].join('\n');
  return mayDie ? [look, SURVIVING] : [look];
}

export async function reproduce(fault: FaultToShow): Promise<Reproducer> {
  const { title, results, record } = fault;
  const platform = new SyclSubject(fault.platform);
  const subject = record.kind === 'platform' ? platform : new SyclSubject(record, platform);
  const isStartUp = results.some(({ citations }) => citations?.[0]?.step === START_UP_KEY);
  const judgements = isStartUp ? [] : results.map((result) => judged(result, subject));
  const checks = judgements.map((one, at) => checkFunction(results[at]!, one, at + 1, record.kind));
  const code = [...checks, ...mainFunctions(fault, isStartUp)].join('\n\n');

  const callsOpencl = /\bcl[A-Z]\w+\(/.test(code.replace(/\/\*.*?\*\//gs, ''));
  const command = `${buildCommand(platform.startUp, callsOpencl)} && ./repro`;
  const header = [
    title,
    `Seen with ${fault.platform.version ?? platform.startUp.implementation}, on ${record.name}.`,
    judgements.some(({ breaksBuild }) => breaksBuild)
      ? 'While the fault is there, this does not build. Then it exits 0 once the answer is right.'
      : 'It exits 1 while the fault is there, 0 once the answer is right, and 2 when it cannot tell.',
    `  ${command}`,
  ];
  const includes = [
    'sycl/sycl.hpp',
    'iostream',
    ...INCLUDES.flatMap(([pattern, headers]) => (pattern.test(code) ? headers : [])),
  ];
  const kernels = KERNEL_NAMES.filter((name) => code.includes(`<${name}>`)).map((name) => `class ${name};`);
  const preamble = [
    `/* ${header.map(commentText).join('\n   ')} */`,
    ...includes.map((name) => `#include <${name}>`),
    ...kernels,
  ];
  return { language: 'cpp', source: `${[preamble.join('\n'), PRINTABLE, code].join('\n\n')}\n`, command };
}
