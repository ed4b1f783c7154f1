import type { Subject } from '../../core/subject.ts';
import { UserError } from '../../errors.ts';
import { inputName } from '../../report/input-file.ts';
import { UnknownName } from '../../core/suite/features.ts';
import { describeUnmet, readNeeds, refuseMistakenNeed, unmetNeeds, type Need } from '../../run/needs.ts';
import { printable } from '../../terminal.ts';
import type { DeviceFlags } from '../options.ts';
import { print } from '../output.ts';
import { endWith, surveyOf, type Surveyed } from '../survey.ts';

interface ListFlags extends Omit<DeviceFlags, 'from'> {
  from?: string[];
  require?: string[];
}

type Fit = 'yes' | 'no' | 'unknown';

/** The lines of a machine, or of any number of files. */
class Listing {
  readonly lines: string[] = [];
  readonly fits: Fit[] = [];
  /** The needs with a name that no source so far has known. One report may carry a schema that the rest lack. */
  readonly unknown: Map<Need, unknown>;

  constructor(private readonly needs: Need[]) {
    this.unknown = new Map(needs.map((need) => [need, undefined]));
  }

  add({ subjects, unnumbered }: Surveyed, indent: string): void {
    for (const need of this.unknown.keys()) this.check(need, subjects);
    const lines = subjects.flatMap((subject) =>
      subject.record.kind === 'device' ? this.deviceLines(subject) : platformLine(subject, subjects),
    );
    if (unnumbered) lines.push(`There are no indices, because ${unnumbered}.`);
    for (const line of lines) this.lines.push(indent + line);
  }

  summary(): string {
    const count = (wanted: Fit): number => this.fits.filter((fit) => fit === wanted).length;
    const unknown =
      count('unknown') > 0 ? `; ${count('unknown')} more may, but some of their values are unknown` : '';
    return `Devices that meet the needs: ${count('yes')} of ${this.fits.length}${unknown}.`;
  }

  private check(need: Need, subjects: Subject[]): void {
    try {
      refuseMistakenNeed(need, subjects);
      this.unknown.delete(need);
    } catch (error) {
      if (!(error instanceof UserError && error.cause instanceof UnknownName)) throw error;
      this.unknown.set(need, error);
    }
  }

  private deviceLines(device: Subject): string[] {
    const { index = '-', name, type, values } = device.record;
    const units = values.CL_DEVICE_MAX_COMPUTE_UNITS ?? values.max_compute_units ?? 'unknown';
    const line = `    ${index}  ${name} (${type ?? 'unknown type'}, ${units} compute units)`;
    if (this.needs.length === 0) return [line];
    const unmet = unmetNeeds(this.needs, device);
    const fit = unmet.some(({ isUnknown }) => !isUnknown) ? 'no' : unmet[0] ? 'unknown' : 'yes';
    this.fits.push(fit);
    return [`${line}: ${fit}`, ...unmet.map((need) => `         ${describeUnmet(need)}`)];
  }
}

function platformLine({ record, startFailure }: Subject, subjects: Subject[]): string {
  const { index = '-', name, version, backend } = record;
  const isEmpty = !subjects.some(({ platform }) => platform?.record === record);
  const state = startFailure ? `: did not start: ${startFailure}` : isEmpty ? ': no device' : '';
  return `${index}  ${name} (${[backend, version?.replace(/\s+/g, ' ').trim()].filter(Boolean).join(', ')})${state}`;
}

/** A file that cannot be read does not hide the others, and one with no selected device is no fault. */
async function addFiles(listing: Listing, flags: ListFlags, files: string[]): Promise<string[]> {
  const problems: string[] = [];
  let hasDevice = false;
  for (const from of files) {
    const survey = await surveyOf({ ...flags, from }, { withValues: true }).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      problems.push(error.message);
    });
    if (!survey) continue;
    listing.lines.push(`${inputName(from)}:`);
    listing.add(survey, '  ');
    hasDevice ||= survey.hasDevice;
    problems.push(...survey.problems.map((problem) => `${inputName(from)}: ${problem}`));
  }
  return [...new Set(problems), ...(hasDevice ? [] : ['none of the files holds a selected device'])];
}

export async function runList(more: string[], flags: ListFlags): Promise<number> {
  if (more.length > 0 && !flags.from) throw new UserError(`list takes files only after --from: ${more[0]}`);
  const needs = readNeeds(flags.require);
  const listing = new Listing(needs);
  const files = [...(flags.from ?? []), ...more];
  let problems: string[];
  if (files.length > 1) {
    problems = await addFiles(listing, flags, files);
  } else {
    const survey = await surveyOf({ ...flags, from: files[0] }, { withValues: needs.length > 0 });
    listing.add(survey, '');
    problems = [...survey.problems, ...survey.shortfalls];
  }
  const [mistake] = listing.unknown.values();
  if (mistake) throw mistake;
  const lines = [...listing.lines, ...(listing.fits.length > 0 ? [listing.summary()] : [])];
  print(lines.map((line) => `${printable(line)}\n`).join(''));
  return endWith(problems);
}
