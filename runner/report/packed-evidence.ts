/**
 * Evidence is two thirds of a report, and `merge` and `diff` judge none of it. They keep it packed, as the text that
 * it was saved as, which takes less time than keeping its objects and writing them out again.
 */
import { undigestedKeys } from './identifiers.ts';
import { REPORT_FORMAT, type DeviceRecord, type Report } from './model.ts';
import { restoreQueryFacts } from './stated-once.ts';

const TEXT = Symbol('the text of all the evidence');

type Evidence = DeviceRecord['evidence'] & { [TEXT]?: string };

/** As render-json.ts lays it out. No JSON string holds a line break, so this cannot match inside one. */
const SAVED_EVIDENCE = /^ {3}"evidence": (\{\n[^]*?\n {3}\})/gm;

/** Findings read how a call died, so those entries stay at hand. */
function packed(evidence: Evidence, text: string): Evidence {
  const kept: Evidence = { [TEXT]: text };
  for (const key in evidence)
    if ((evidence[key] as { death?: unknown } | null)?.death) kept[key] = evidence[key];
  return kept;
}

/** Throws where the text is not sound JSON, with a message that is of no use. The report is yet to be validated. */
export function parsePacked(text: string): object {
  const texts: string[] = [];
  const report = JSON.parse(
    text.replace(SAVED_EVIDENCE, (_, own) => `"evidence": ${texts.push(own) - 1}`),
  ) as Report;
  // A migration, the joining of shards and the judging of a dump each need all the evidence.
  const mayPack = report.format === REPORT_FORMAT && !report.selection.shard && report.results.length > 0;
  for (const record of report.devices) {
    if (typeof record.evidence !== 'number') continue;
    const own = texts[record.evidence]!;
    record.evidence = JSON.parse(own);
    if (mayPack && undigestedKeys(record, report).length === 0)
      record.evidence = packed(record.evidence, own);
  }
  return report;
}

/** The text leaves out what its report's `queries` state, so it can only be saved beside the same ones. */
export function packedText({ evidence }: DeviceRecord): string | undefined {
  return (evidence as Evidence)[TEXT];
}

export function unpackEvidence(report: Report): void {
  for (const record of report.devices) {
    const text = packedText(record);
    if (text) record.evidence = JSON.parse(text);
  }
  restoreQueryFacts(report);
}
