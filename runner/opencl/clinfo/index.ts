/** Imports the output of clinfo as a report that has values and no results. See docs/clinfo.md. */
import { version } from '../../../package.json';
import { UserError } from '../../errors.ts';
import { REPORT_FORMAT, type Report } from '../../report/model.ts';
import { rowsOfEitherProgram } from './amd-dump.ts';
import type { Dump } from './dump.ts';
import { looksLikeJsonDump, readJsonDump } from './json-dump.ts';
import { plainCharacters, readPaste } from './paste.ts';
import { recordsOf } from './records.ts';
import { readTextDump } from './text-dump.ts';

const WHAT_TO_RUN =
  "run `clinfo --json` or `clinfo`, from github.com/Oblomov/clinfo (Debian's package clinfo)";
const MOST_PROBLEMS = 10;
/** Some 400 devices. */
const MAX_MIB = 8;

/** These name the same queries, and would be misread. */
const OWN_OUTPUTS: [RegExp, string][] = [
  [
    /"backend": ?"(?:opencl|sycl)"/,
    'an infocheck report must start with its `{`: remove the text before it, or copy it whole',
  ],
  [
    /^ {0,9}opencl platform .*\r?\n +CL_/m,
    'this is the output of `infocheck dump`; save a report with `infocheck --json FILE`',
  ],
];

/** What a text with no platform in it may be instead. The first that matches is told. */
const LOOKALIKES: [RegExp, string][] = [
  [
    /Number of platforms {2,99}: /,
    `this is the output of a clinfo from before 2014, which is too old; ${WHAT_TO_RUN}`,
  ],
  [
    /(?:Number of platforms:?|#PLATFORMS)\s{1,99}0\b|ERROR: clGetPlatformIDs\(-1001\)|"platforms"\s{0,9}:\s{0,9}\[\s{0,9}[\]}]/,
    'clinfo found no OpenCL platform on that machine, so there is nothing to judge',
  ],
  [
    /Platform #\d+: |"platforms"\s{0,9}:\s{0,9}\[\s{0,9}"/,
    `\`clinfo --list\` shows only names; ${WHAT_TO_RUN}`,
  ],
  [
    /^\W{0,9}(?:Number of platforms:?|#PLATFORMS)(?:\s{1,99}\d|\s{0,99}$)|"platforms"/m,
    'the clinfo dump is cut short before its first platform',
  ],
];

function refuseIfAmong(kinds: [RegExp, string][], text: string): void {
  const message = kinds.find(([pattern]) => pattern.test(text))?.[1];
  if (message) throw new UserError(message);
}

function readDump(pasted: string): Dump {
  if (pasted.length > MAX_MIB * 2 ** 20)
    throw new UserError(
      `not an infocheck report, and larger than the limit of ${MAX_MIB} MiB for a clinfo dump`,
    );
  const text = plainCharacters(pasted);
  refuseIfAmong(OWN_OUTPUTS, text);
  const json = looksLikeJsonDump(text) ? readJsonDump(text) : undefined;
  const paste = json?.platforms.length ? undefined : readPaste(text);
  const dump = paste ? readTextDump(rowsOfEitherProgram(paste, text)) : json;
  if (dump?.platforms.some(({ entries, devices }) => entries.length + devices.length > 0)) return dump;
  refuseIfAmong(LOOKALIKES, text);
  throw new UserError('neither an infocheck report nor the output of clinfo');
}

export function importDump(text: string, fileName: string): Report {
  try {
    const { records, problems } = recordsOf(readDump(text));
    const more = problems.splice(MOST_PROBLEMS).length;
    if (more > 0) problems.push(`and ${more} more such problems`);
    return {
      format: REPORT_FORMAT,
      version,
      complete: problems.length === 0,
      problems,
      selection: { params: {} },
      seconds: 0,
      queries: {},
      devices: records,
      results: [],
    };
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${fileName}: ${error.message}`) : error;
  }
}
