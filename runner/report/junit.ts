import { XMLBuilder } from 'fast-xml-parser';
import { printable, printableLines } from '../terminal.ts';
import type { Report, Result, Status } from './model.ts';
import { byDevice, explanationOf, problemsOf } from './results.ts';

type Outcome = 'failure' | 'error' | 'skipped';

const OUTCOMES: Partial<Record<Status, Outcome>> = {
  FAIL: 'failure',
  XPASS: 'failure',
  CRASH: 'error',
  TIMEOUT: 'error',
  UNRESOLVED: 'error',
  UNSUPPORTED: 'skipped',
  XFAIL: 'skipped',
};

/** Beside the controls, XML 1.0 has no way to write these. */
const NOT_XML = /[\p{Surrogate}\ufffe\uffff]/gu;

/** One test suite for each platform and device. A run that could not test gets an error for each cause. */
export function renderJunit(report: Report): string {
  const troubles = problemsOf(report).map((message, index): Result => ({
    id: `problem-${index + 1}`,
    device: 'infocheck',
    status: 'UNRESOLVED',
    message,
  }));
  const suites = byDevice(report).map(({ record: { id, name, version, output }, results }) =>
    testSuite(id, results, { name, version }, output),
  );
  if (troubles.length > 0) suites.push(testSuite('infocheck', troubles, { version: report.version }));
  const {
    '@_tests': tests,
    '@_failures': failures,
    '@_errors': errors,
  } = totals([...report.results, ...troubles]);
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  const xml = builder.build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: {
      '@_name': 'infocheck',
      '@_tests': tests,
      '@_failures': failures,
      '@_errors': errors,
      '@_time': report.seconds.toFixed(3),
      testsuite: suites,
    },
  });
  return xml.replace(NOT_XML, '\ufffd');
}

function totals(results: Result[]): Record<string, number> {
  const count = (outcome: Outcome): number =>
    results.filter(({ status }) => OUTCOMES[status] === outcome).length;
  return {
    '@_tests': results.length,
    '@_failures': count('failure'),
    '@_errors': count('error'),
    '@_skipped': count('skipped'),
  };
}

function testSuite(
  name: string,
  results: Result[],
  properties: Record<string, string | undefined>,
  output?: string,
): object {
  return {
    '@_name': printable(name),
    ...totals(results),
    properties: {
      property: Object.entries(properties).map(([key, value]) => ({
        '@_name': key,
        '@_value': printable(value ?? ''),
      })),
    },
    testcase: results.map(testCase),
    'system-out': output ? printableLines(output) : undefined,
  };
}

function testCase(result: Result): object {
  // GitLab keeps one case for each class name and name, so the device must be in one of them.
  const identity = { '@_classname': printable(result.device), '@_name': printable(result.id) };
  if (result.status === 'PASS') return identity;
  const summary = [result.status, explanationOf(result)].filter(Boolean).join(': ');
  const details = printableLines([summary, result.link, result.output].filter(Boolean).join('\n'));
  const outcome = OUTCOMES[result.status];
  if (!outcome) return { ...identity, 'system-out': details };
  const body = outcome === 'skipped' ? {} : { '@_type': result.status, '#text': details };
  return { ...identity, [outcome]: { '@_message': printable(summary), ...body } };
}
