import { messageOf, UserError } from '../errors.ts';
import { concealMachine } from '../report/identifiers.ts';
import type { Report } from '../report/model.ts';
import { descriptorOf, writeOutput, type Content } from './output.ts';

export interface ReportOutputs {
  json?: string;
  junit?: string;
  tap?: string;
  html?: string;
}

/** A path, if the user gave one, and what to write there. */
type Output = [path: string | undefined, render: () => Content | Promise<Content>];

export const RENDERERS: Record<keyof ReportOutputs, (report: Report) => Promise<Content>> = {
  json: async (report) => Buffer.concat((await import('../report/render-json.ts')).renderJson(report)),
  junit: async (report) => (await import('../report/junit.ts')).renderJunit(report),
  tap: async (report) => (await import('../report/tap.ts')).renderTap(report),
  html: async (report) => (await import('../report/html/index.tsx')).renderHtml(report),
};

/** The paths that hold this command's results. */
export const written = new Set<string>();

export function writeReportOutputs(report: Report, paths: ReportOutputs): Promise<void> {
  const formats = (Object.keys(RENDERERS) as (keyof ReportOutputs)[]).filter(
    (one) => paths[one] !== undefined,
  );
  // A gate or a merge may have added text.
  if (formats.length > 0) concealMachine(report);
  return writeOutputs(formats.map((format) => [paths[format], () => RENDERERS[format](report)]));
}

/** Tries every output, so that one bad path does not lose the others. */
export async function writeOutputs(outputs: Output[]): Promise<void> {
  const failures: string[] = [];
  for (const [path, render] of outputs) {
    if (path === undefined) continue;
    try {
      writeOutput(path, await render());
      written.add(path);
    } catch (error) {
      // V8 throws a RangeError for a string or a nesting that is past its limits.
      if (error instanceof RangeError)
        failures.push(`cannot write ${path}: the report is too large (${messageOf(error)})`);
      else if (error instanceof UserError) failures.push(error.message);
      else throw error;
    }
  }
  if (failures.length > 0) throw new UserError(failures.join('; '));
}

export function takesStandardOutput(outputs: ReportOutputs & { markdown?: string }): boolean {
  const { json, junit, tap, html, markdown } = outputs;
  return [json, junit, tap, html, markdown].some((path) => path !== undefined && descriptorOf(path) === 1);
}
