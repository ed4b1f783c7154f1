import { validate } from '../generated/report-validator.js';
import { messageOf, UserError } from '../errors.ts';
import { REPORT_FORMAT, type Report } from './model.ts';
import { restoreEvidence } from './saved-evidence.ts';

/** Whether text is meant as a report, even a damaged one. A clinfo dump has neither of these keys. */
export function looksLikeReport(text: string): boolean {
  return /^\s*\{/.test(text) && /"(?:format"\s*:\s*\d|results"\s*:\s*\[)/.test(text);
}

/** Brings a report of an earlier format, which has the shape of today's, up to date in place. */
type Migration = (report: Report, format: number) => void;

export function parseReport(text: string, fileName: string, migrate: Migration): Report {
  try {
    const data = parseJson(text.trim());
    const format = formatOf(data);
    const report = checked([1, 2].includes(format) ? { ...data, format: REPORT_FORMAT } : data);
    // The writer works these out again, since a baseline or a merge may change what they follow from.
    delete (report as { findings?: unknown }).findings;
    for (const { evidence } of report.devices) restoreEvidence(evidence, report.queries);
    migrate(report, format);
    return report;
  } catch (error) {
    throw new UserError(
      `${fileName}: ${error instanceof RangeError ? 'a value is nested too deeply' : messageOf(error)}`,
    );
  }
}

function parseJson(text: string): object {
  if (text === '') throw new Error('the file is empty');
  if (!text.startsWith('{')) throw new Error('not an infocheck report: it is not a JSON object');
  try {
    return JSON.parse(text) as object;
  } catch (error) {
    const message = messageOf(error).replace(/\s+/g, ' ');
    const position = Number(/at position (\d+)/.exec(message)?.[1]);
    if (message.includes('end of JSON') || position >= text.length) {
      throw new Error('the file is truncated: its JSON stops before the end', { cause: error });
    }
    const line = position ? ` on line ${text.slice(0, position).split('\n').length}` : '';
    throw new Error(`not valid JSON${line}: ${message}`, { cause: error });
  }
}

function formatOf(data: object): number {
  const format = 'format' in data ? data.format : undefined;
  if (typeof format !== 'number') throw new Error('not an infocheck report: it has no "format" number');
  if (format > REPORT_FORMAT) {
    throw new Error(
      `report format ${format} is newer than this infocheck reads (${REPORT_FORMAT}): upgrade infocheck`,
    );
  }
  return format;
}

function checked(data: object): Report {
  const fault = validate(data) ? brokenReference(data) : schemaFault();
  if (fault) throw new Error(`not a valid infocheck report: ${fault}`);
  return data as Report;
}

function schemaFault(): string {
  const { instancePath, message, params } = validate.errors![0]!;
  const allowed: unknown = params.allowedValues ?? params.allowedValue;
  return `${instancePath || 'it'} ${message}${allowed ? ` (${String(allowed)})` : ''}`;
}

function brokenReference({ devices, results, selection }: Report): string | undefined {
  const { shard, filter = '', filterOut = '' } = selection;
  // These throw for what is no regular expression.
  [filter, filterOut].forEach((pattern) => new RegExp(pattern));
  if (shard && shard.index > shard.count) return `it claims to be shard ${shard.index} of ${shard.count}`;
  const checksOf = new Map<string, Set<string>>();
  for (const { id } of devices) {
    if (checksOf.has(id)) return `two devices have the id ${id}`;
    checksOf.set(id, new Set());
  }
  const platforms = new Set(devices.filter(({ kind }) => kind === 'platform').map(({ id }) => id));
  const orphan = devices.find(({ platform }) => platform !== undefined && !platforms.has(platform));
  if (orphan) return `device ${orphan.id} names the unknown platform ${orphan.platform}`;
  for (const { id, device } of results) {
    const checks = checksOf.get(device);
    if (!checks) return `result ${id} names the unknown device ${device}`;
    if (checks.has(id)) return `device ${device} has two results for ${id}`;
    checks.add(id);
  }
  return undefined;
}
