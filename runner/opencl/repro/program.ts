/** `infocheck repro` for OpenCL: a C program that makes again the calls that some results cite. */
import type { FaultToShow, Reproducer } from '../../core/backend.ts';
import { cString, indented } from '../../core/repro/c-text.ts';
import { watched, conclude, meets } from '../../core/repro/expectations.ts';
import { failuresIn, Program, type Case } from '../../core/repro/program.ts';
import { START_UP_KEY, type Citation, type DeviceRecord } from '../../report/model.ts';
import type { CallStep, StartUp } from '../recipe.ts';
import { Claims, type AskAgain } from './claims.ts';
import { Declarations } from './declarations.ts';
import { HEADERS, HELPERS } from './helpers.ts';
import { Replay, stepIn } from './replay.ts';

const LIST_PLATFORMS = ['cl_platform_id platforms[64] = {0};', 'clGetPlatformIDs(63, platforms, NULL);'];
const LIST_DEVICES = 'clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 256, devices, NULL);';
const SHOW_DRIVER = String.raw`printf("Driver: %s\n", escaped(platform_text(platform, CL_PLATFORM_VERSION)));`;

const startUpOf = (record: DeviceRecord): StartUp => record.evidence[START_UP_KEY] ?? {};

/** By as much of the name as is plain ASCII. */
function isNamed({ name }: DeviceRecord): string {
  const [longest = ''] = name.split(/[^ -~]+/).sort((a, b) => b.length - a.length);
  return `strstr(platform_text(platforms[i], CL_PLATFORM_NAME), ${cString(longest.slice(0, 80))})`;
}

/** An installed driver may have the name, and even the version, of the one that `--icd` named. */
function refuseInstalledDriver({ library = 'the driver' }: DeviceRecord): string[] {
  const advice = `set OCL_ICD_VENDORS to the path of ${library.replace(/[^ -~]/g, '?')}, or give PLATFORM`;
  return [
    'if (argc < 2 && !getenv("OCL_ICD_VENDORS") && !getenv("OCL_ICD_FILENAMES"))',
    `  return cannot_tell(${cString(advice)});`,
  ];
}

/** By the indices on the command line, else by the platform's name, else the one driver that the user chose. */
function findDevice({ record, platform, results }: FaultToShow): string[] {
  // Among platforms of one name, the one in the same place is the best guess, and then the first.
  const place = parseInt(platform.index ?? '0') || 0;
  const { deviceIndex = Number(record.index?.split(':')[1] ?? 0) } = startUpOf(record);
  const diesHere = results.some(
    ({ citations: [first] = [] }) =>
      first?.facet === 'survival' && /^platform\/CL_PLATFORM_(NAME|VERSION)\b/.test(first.step),
  );
  return [
    ...(platform.library ? refuseInstalledDriver(platform) : []),
    ...LIST_PLATFORMS,
    ...(diesHere ? ['catch_crashes();'] : []),
    'for (int i = 0; platforms[i]; i++)',
    `  if ((!platform || i == ${place}) && ${isNamed(platform)}) platform = platforms[i];`,
    'if (!platforms[1] && getenv("OCL_ICD_VENDORS")) platform = platforms[0];',
    'if (argc > 1) platform = platforms[atoi(argv[1]) & 63];',
    'if (!platform) return cannot_tell("the platform was not found");',
    ...(record.kind === 'device' || /"device-\d/.test(JSON.stringify(record.evidence)) ? [LIST_DEVICES] : []),
    ...(record.kind === 'device'
      ? [
          `device = devices[argc > 2 ? atoi(argv[2]) & 255 : ${Number(deviceIndex)}];`,
          'if (!device) return cannot_tell("the device was not found");',
        ]
      : []),
    SHOW_DRIVER,
  ];
}

/** For a driver that does not start, or that the loader does not show. */
function startDriver(platform: DeviceRecord): string[] {
  const { death, droppedByLoader } = startUpOf(platform);
  const listing = [
    ...LIST_PLATFORMS,
    'for (int i = 0; platforms[i]; i++) {',
    `  if (argc > 1 ? i != atoi(argv[1]) : ${droppedByLoader ? `!${isNamed(platform)}` : '0'}) continue;`,
    '  platform = platforms[i];',
    `  ${LIST_DEVICES}`,
    `  ${SHOW_DRIVER}`,
    '}',
  ];
  const shown = 'platform ? GONE : cannot_tell("the loader shows no platform")';
  return [
    // A driver that never started has no name, so only the user can say which one is meant.
    ...(platform.library || !(death ?? droppedByLoader) ? refuseInstalledDriver(platform) : []),
    ...watched('Listing the platforms and their devices', death, listing),
    `return ${death ? shown : 'EXPECT("The platform of the driver", platform != NULL) ? GONE : PRESENT'};`,
  ];
}

/** Threads, a wait for a callback, two readings of a clock, and a state that is asked just after a timed call. */
function isChancy(record: DeviceRecord, { step: key, call, expected }: Citation): boolean {
  const step = stepIn(record, key);
  if ('ask' in step && step.ask === 'concurrently') return true;
  const isTime = !('ask' in step) || step.type === 'cl_ulong';
  if (!isTime && step.after?.some((earlier) => (stepIn(record, earlier) as CallStep).timed)) return true;
  return call === 'runs' || Boolean(step.volatile && isTime && expected && 'relation' in expected);
}

function casesOf({ record, platform, results }: FaultToShow, c: Declarations, program: Program): Case[] {
  let functions = 0;
  const functionName = (stem: string): string => `${stem}_${++functions}`;
  const askAgain: AskAgain = (name, owner, query, expected) => {
    const citation: Citation = { step: `${owner.kind}/${query}`, facet: 'value', expected };
    const { body, observe } = new Replay(owner, c, [citation], functionName);
    body.add(
      `return (${meets(citation, observe) ?? observe(citation).isAsRecorded?.() ?? 1}) ? PRESENT : GONE;`,
    );
    return `${program.define(name, body.render())} == PRESENT`;
  };
  const claims = new Claims(record, platform, askAgain);
  return failuresIn(results).map(({ message, when, citations: [first, ...others] }) => {
    const step = stepIn(record, first.step);
    // An answer that changes by itself is never as it was recorded.
    const steady = others.filter((one) => one.expected ?? !stepIn(record, one.step).volatile);
    const replay = new Replay(record, c, [first, ...steady], functionName);
    const { body, observe } = replay;
    conclude(body, [first, ...steady], observe);
    if (replay.readsUnsetMemory) body.prepend('poison_heap();');
    return {
      body,
      message,
      claims: claims.behind(when),
      query: 'ask' in step && /^[A-Z]\w+$/.test(step.query) ? step.query : undefined,
      isChancy: isChancy(record, first),
    };
  });
}

export function reproduce(fault: FaultToShow): Reproducer {
  const c = new Declarations(fault.record);
  const program = new Program({
    helpers: HELPERS,
    headers: HEADERS,
    parameters: { query: 'cl_uint' },
    braces: ['{', '}'],
    declarationsFor: (code) => c.for(code),
  });
  const results = fault.results.filter(({ citations }) => citations?.[0]?.step !== START_UP_KEY);
  const lines =
    results.length === 0
      ? startDriver(fault.platform)
      : [...findDevice(fault), ...program.attempt(casesOf({ ...fault, results }, c, program))];
  const needsThreads = results.some(({ citations }) => citations?.[0]?.step.includes('/concurrently'));
  const build = `cc repro.c -lOpenCL${needsThreads ? ' -pthread' : ''}${c.isWindows ? ' -o repro.exe' : ''}`;
  const executable = c.isWindows ? './repro.exe' : './a.out';
  const library = c.isWindows ? undefined : fault.platform.library?.replace(/[^\w.+-]/g, '_');
  const replay = `static int replay(int argc, char **argv) {\n${indented(lines)}\n}`;
  return {
    language: 'c',
    source: program.source(fault, replay, [`${build} && ${executable} [PLATFORM [DEVICE]]`]),
    command: `${build} && ${library ? `OCL_ICD_VENDORS=/path/to/${library} ` : ''}${executable}`,
  };
}
