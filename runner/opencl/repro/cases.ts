/** Writes, for each result, the C that shows expected and actual, and the conditions that decide it. */
import type { Citation, DeviceRecord, Result, Value } from '../../report/model.ts';
import { ownStatus } from '../../report/results.ts';
import type { Evidence } from '../recipe.ts';
import { cString, shownText } from './c-text.ts';
import { ConditionWriter, isLong, type Test } from './conditions.ts';
import type { Listing } from './listing.ts';
import { all, any, not } from './logic.ts';
import { Observer } from './observer.ts';
import { joined, type Printed, type Reading } from './reading.ts';
import { isRepeatable, ValueWriter } from './values.ts';
import { conclusion, conclusionOfTally, START_OF_TALLY, tally, type Rulings } from './verdict.ts';

/** Each observation once. A call that kept a check from being set up should have succeeded. */
function citationsToShow(result: Result): Citation[] {
  const [first, ...others] = result.citations ?? [];
  if (!first) return [];
  const wasBlocked = ownStatus(result) === 'UNRESOLVED' && first.facet === 'status' && !first.expected;
  const isRepeat = (one: Citation, index: number): boolean =>
    !one.expected &&
    [first, ...others.slice(0, index)].some(
      ({ step, call, facet }) => step === one.step && call === one.call && facet === one.facet,
    );
  return [
    wasBlocked ? { ...first, expected: { oneOf: ['CL_SUCCESS'] } } : first,
    ...others.filter((one, index) => !isRepeat(one, index)),
  ];
}

function likelyValues({ recorded, count }: Reading, { expected }: Citation): Value[] {
  const listed =
    expected && ('oneOf' in expected ? expected.oneOf : 'noneOf' in expected ? expected.noneOf : []);
  const values = [...(recorded === undefined ? [] : [recorded]), ...(listed ?? [])];
  return count ? values.flat() : values;
}

class CaseWriter {
  private readonly values: ValueWriter;
  private readonly conditions: ConditionWriter;

  constructor(
    private readonly listing: Listing,
    private readonly observer: Observer,
  ) {
    this.values = new ValueWriter(listing, (reference) => observer.addressOf(reference));
    this.conditions = new ConditionWriter(listing, this.values);
  }

  /** A fault lasts while all of its citations hold. It is gone when just one of them has come right. */
  write(citations: Citation[]): Rulings {
    this.observer.observe(citations);
    // Each of these shows that the fault is gone, if the answers that it was judged by are as they were.
    const fixes: string[] = [];
    const sameAnswers: string[] = [];
    const provisos: string[] = [];
    citations.forEach((citation, index) => {
      const reading = this.observer.readingOf(citation);
      const test = this.testOf(citation, reading, index === 0);
      if (test) {
        this.show(
          reading,
          citation,
          joined([index === 0 ? 'expected: ' : 'or else:  ', test.words]),
          test.actual,
        );
        fixes.push(test.holds);
        if (reading.proviso) provisos.push(reading.proviso);
        return;
      }
      if (this.observer.isFollowed(citation)) return this.show(reading, citation);
      const unchanged = this.conditions.unchanged(reading);
      const label = index === 0 ? 'expected: another answer than ' : 'was:      ';
      if (index === 0 || !isLong(reading))
        this.show(
          reading,
          citation,
          joined(unchanged ? [label, unchanged.words] : ['expected: see the comment at the top']),
        );
      if (unchanged) sameAnswers.push(unchanged.holds);
    });
    const unclear = (when: string): Rulings => [{ when, outcome: 'unclear' }];
    if (fixes.length === 0) return unclear(this.isComparable(citations) ? not(all(sameAnswers)) : '1');
    return [
      ...(sameAnswers.length > 0 ? unclear(not(all(sameAnswers))) : []),
      ...(fixes.length > 1 ? unclear(`${fixes.map((one) => `!!(${one})`).join(' + ')} > 1`) : []),
      ...(provisos.length > 0
        ? unclear(all([...fixes.filter((one) => one !== '1').slice(0, 1), not(all(provisos))]))
        : []),
      { when: any(fixes), outcome: 'gone' },
    ];
  }

  private isComparable([first]: Citation[]): boolean {
    return isRepeatable(this.observer.readingOf(first as Citation).recorded);
  }

  private testOf({ expected, facet }: Citation, reading: Reading, isFirst: boolean): Test | undefined {
    if (reading.due && (isFirst || expected || facet !== 'status')) return reading.due;
    // A boolean can come right in only one way.
    if (!expected)
      return typeof reading.recorded === 'boolean'
        ? this.conditions.of(reading, { oneOf: [!reading.recorded] })
        : undefined;
    if (!('relation' in expected))
      return reading.isDigested ? undefined : this.conditions.of(reading, expected);
    return this.conditions.related(
      reading,
      expected.relation,
      this.observer.readingOf(expected.other),
      expected.plus,
    );
  }

  private show(reading: Reading, citation: Citation, expected?: Printed, actual?: Printed): void {
    const { what, expression, type, count, isPrinted } = reading;
    const heading = isPrinted
      ? joined(['  actual:   it returns '])
      : joined([shownText(what), ...(expected ? ['\n  ', expected, '\n  actual:   '] : [' is '])]);
    const likely =
      isPrinted && type.name === 'cl_status'
        ? ['CL_SUCCESS', 'CL_INVALID_VALUE']
        : likelyValues(reading, citation);
    if (actual || count === undefined)
      return this.listing.add(
        printf(joined([heading, actual ?? this.values.print(expression, type, likely), '\n'])),
      );
    const element = joined([
      { format: '%s', args: ['i ? ", " : ""'] },
      this.values.print(`${expression}[i]`, type, likely),
    ]);
    this.listing.add(
      printf(joined([heading, '{'])),
      `for (size_t i = 0; i < ${count}; i++) ${printf(element)}`,
      'puts("}");',
    );
  }
}

function printf({ format, args }: Printed): string {
  return `printf(${[cString(format), ...args].join(', ')});`;
}

export function writeCases(listing: Listing, results: Result[], record: DeviceRecord): void {
  // A function is missing whatever its arguments.
  const keyOf = (citations: Citation[]): string => {
    const step = record.evidence[citations[0]?.step ?? ''] as Evidence | undefined;
    return step?.missing ? step.call : JSON.stringify(citations);
  };
  const distinct = new Map(results.map(citationsToShow).map((one) => [keyOf(one), one]));
  const cases = [...distinct.values()];
  const observer = new Observer(listing, record, cases);
  const writer = new CaseWriter(listing, observer);
  if (cases.length === 1) return listing.add(...conclusion(writer.write(cases.flat())));
  listing.add(START_OF_TALLY);
  for (const citations of cases.sort((a, b) => observer.depthOf(a) - observer.depthOf(b))) {
    observer.prepare(citations);
    listing.addCase(() => listing.add(...tally(writer.write(citations))));
  }
  listing.add(...conclusionOfTally(cases.length));
}
