/** `infocheck repro` for SYCL: a C++ program that asks again what some results cite. */
import type { FaultToShow, Reproducer } from '../../core/backend.ts';
import { cString, identifiersIn, indented } from '../../core/repro/c-text.ts';
import { watched, conclude } from '../../core/repro/expectations.ts';
import { failuresIn, Program, type Case, type Language } from '../../core/repro/program.ts';
import { isolating } from '../../opencl/icd-registry.ts';
import { withOthers } from '../../report/citation.ts';
import { START_UP_KEY, type Citation } from '../../report/model.ts';
import { DECLARATIONS, declaredFor } from '../cpp/kernels.ts';
import { DECLARES_BACKEND_INFO, undefinedSymbolIn, type Question, type StartUp } from '../evidence.ts';
import { SyclSubject } from '../subject.ts';
import { claimsOf } from './claims.ts';
import { Replay } from './replay.ts';

const ON_EXCEPTION =
  '} catch (const std::exception &error) { return cannot_tell(printable(error.what()).c_str()); }';

const CPP: Omit<Language, 'declarationsFor'> = {
  helpers: {
    VALUE_OF: `// 0 for a macro that is not defined.
#define SPELLING(macro) #macro
#define VALUE_OF(macro) atol(SPELLING(macro))`,

    printable: `static std::string printable(std::string text) {
  for (char &byte : text) byte = byte < ' ' || byte > '~' ? '?' : byte;
  return '"' + text + '"';
}`,

    ending_of: `struct Ending { bool returned; std::error_code code; std::string words; };
template <class Call> Ending ending_of(Call call) try {
  call();
  return {true, {}, "it returned"};
} catch (const std::exception &error) {
  auto *own = dynamic_cast<const sycl::exception *>(&error);
  return {false, own ? own->code() : std::error_code(), "it threw " + printable(error.what())};
}`,
  },
  headers: {
    algorithm: /^(count|find_if|any_of)$/,
    atomic: /^atomic$/,
    functional: /^(function|cref)$/,
    future: /^promise$/,
    iostream: /^cout$/,
    optional: /^optional$/,
    thread: /^this_thread$/,
  },
  parameters: { platform: 'sycl::platform', device: 'sycl::device' },
  braces: ['try {', ON_EXCEPTION],
};

/** What a bundle holds depends on all the kernels of the program. */
const SEES_EVERY_KERNEL = /_kernel_bundle<|get_kernel_ids/;

function declarationsFor(code: string, hasEveryKernel: boolean): string[] {
  const names = hasEveryKernel ? Object.keys(DECLARATIONS) : declaredFor(code);
  return [
    '#pragma GCC diagnostic ignored "-Wdeprecated-declarations"',
    '#define SYCL_DISABLE_FSYCL_SYCLHPP_WARNING',
    '#include <sycl/sycl.hpp>',
    ...(code.includes('backend::opencl>') ? ['#include <sycl/backend/opencl.hpp>'] : []),
    ...names.map((name) => DECLARATIONS[name] as string),
  ];
}

const VARIABLES = {
  SYCL_ROOT: "the implementation's prefix",
  SYCL_FLAGS: "the implementation's compiler and linker flags",
};

function buildCommand({ implementation = '', hasSourceKernels }: StartUp, usesOpencl: boolean): string {
  const rest = `repro.cpp -o repro${usesOpencl ? ' -lOpenCL' : ''}`;
  if (implementation.startsWith('AdaptiveCpp')) return `acpp ${rest}`;
  if (!implementation.startsWith('DPC++')) return `c++ ${rest} $SYCL_FLAGS`;
  if (hasSourceKernels) return `icpx -fsycl ${rest} -Wl,-rpath,"$(dirname "$(command -v icpx)")/../lib"`;
  return `g++ -std=c++17 -isystem "$SYCL_ROOT/include" ${rest} -L"$SYCL_ROOT/lib" -Wl,-rpath,"$SYCL_ROOT/lib" -lsycl`;
}

/** The run showed the runtime one OpenCL driver. Without this, a runtime's own loader may find others, or none. */
function driverSettings({ driver }: StartUp): string {
  if (!driver) return '';
  return Object.entries(isolating(driver.replace(/[^\w./+~-]/g, '_')))
    .map(([name, value]) => `${name}=${value} `)
    .join('');
}

/** Finds the platform by name and the device by its place, since a device's name may depend on the machine. */
function findDevice({ record, platform }: FaultToShow, place: number): string[] {
  const { name } = platform.values;
  const isNamed =
    typeof name === 'string'
      ? `one.get_info<sycl::info::platform::name>() == ${cString(name)}`
      : '(void)one, true';
  return [
    'auto platforms = sycl::platform::get_platforms();',
    `auto named = std::find_if(platforms.begin(), platforms.end(), [](sycl::platform one) { return ${isNamed}; });`,
    'if (argc < 2 && named == platforms.end()) return cannot_tell("the platform was not found");',
    '[[maybe_unused]] sycl::platform platform = platforms.at(argc > 1 ? atoi(argv[1]) : named - platforms.begin());',
    ...(record.kind === 'device'
      ? [
          `[[maybe_unused]] sycl::device device = platform.get_devices().at(argc > 2 ? atoi(argv[2]) : ${place});`,
        ]
      : []),
  ];
}

function startRuntime({ death }: StartUp): string[] {
  const listing = 'Ending ending = ending_of([&] { count = sycl::platform::get_platforms().size(); });';
  return [
    '(void)argc, (void)argv;',
    'size_t count = 0;',
    ...watched('Listing the platforms', death, [listing]),
    'if (!ending.returned) return std::cout << "Listing the platforms: " << ending.words << std::endl, PRESENT;',
    'return count > 0 ? GONE : cannot_tell("there is no platform");',
  ];
}

function breaksBuild({ step }: Citation, subject: SyclSubject): boolean {
  const outcome = subject.recorded(step) ?? {};
  return Boolean(outcome.absent || undefinedSymbolIn(outcome)) || step.includes(DECLARES_BACKEND_INFO);
}

function casesOf({ results }: FaultToShow, subject: SyclSubject): Case[] {
  return failuresIn(results).map(({ message, when, citations }) => {
    const [first] = citations;
    const replay = new Replay(subject.record);
    const { body, observe } = replay;
    const isType = first.step.includes('/type(');
    if (!isType && (first.facet === 'survival' || breaksBuild(first, subject))) {
      replay.survive(first.step);
      body.add('return GONE;');
    } else {
      // An answer is asked before the one that was compared with it.
      citations.flatMap((one) => withOthers(one).reverse()).forEach(observe);
      conclude(body, citations, observe);
    }
    const { volatile } = (subject.recorded(first.step) ?? {}) as Partial<Question>;
    const isChancy = volatile && first.step.includes('/event_profiling') && first.facet === 'value';
    return { body, message, claims: claimsOf(when, subject), isChancy };
  });
}

export async function reproduce(fault: FaultToShow): Promise<Reproducer> {
  const platform = new SyclSubject(fault.platform);
  const subject = fault.record.kind === 'platform' ? platform : new SyclSubject(fault.record, platform);
  const firsts = failuresIn(fault.results).map(({ citations: [first] }) => first);
  const hasEveryKernel =
    Boolean(platform.startUp.hasSourceKernels) &&
    firsts.some((first) => SEES_EVERY_KERNEL.test(first.step) && !breaksBuild(first, subject));
  const program = new Program({ ...CPP, declarationsFor: (code) => declarationsFor(code, hasEveryKernel) });
  const lines = firsts.some(({ step }) => step === START_UP_KEY)
    ? startRuntime(platform.startUp)
    : [...findDevice(fault, subject.place), ...program.attempt(casesOf(fault, subject))];
  const replay = `static int replay(int argc, char **argv) try {\n${indented(lines)}\n${ON_EXCEPTION}`;
  const usesOpencl = identifiersIn(program.source(fault, replay, [])).some((name) => /^cl[A-Z]/.test(name));
  const command = `${buildCommand(platform.startUp, usesOpencl)} && ${driverSettings(platform.startUp)}./repro`;
  const doesNotBuild = firsts.some((first) => breaksBuild(first, subject));
  const usage = [
    ...(doesNotBuild ? ['While the fault is present, it does not even build.'] : []),
    ...Object.entries(VARIABLES).flatMap(([name, value]) =>
      command.includes(name) ? `Set ${name} to ${value}.` : [],
    ),
    command,
  ];
  return { language: 'cpp', source: program.source(fault, replay, usage), command };
}
