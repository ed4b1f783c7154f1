/** The laws of a function whose last three parameters are a number of entries, an array for them, and a count. */
import { about, advise, forEvery, together } from '../../../core/suite/cases.ts';
import { check, type Rule } from '../../../core/suite/checks.ts';
import { expect } from '../../../core/suite/expect.ts';
import type { Fact } from '../../../core/suite/fact.ts';
import { fieldsOf, refuseUnknownFields } from '../../../core/suite/names.ts';
import { show } from '../../../core/suite/show.ts';
import { fail, unsupported, warn } from '../../../core/suite/verdict.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import type { Value } from '../../../report/model.ts';
import { out, type Input } from '../arguments.ts';
import type { CallResult } from '../call-result.ts';
import type { Call } from '../handle.ts';
import type { OpenclRoot } from '../roots.ts';
import { expectStatus } from '../status.ts';

type Law = 'filling' | 'null-output' | 'entries' | 'refusal';
type Leading = () => Input[] | Promise<Input[]>;

export interface ArrayChecks extends Pick<Rule, 'when' | 'spec'> {
  call: string;
  /** The C type of an entry. */
  element: string;
  /** The arguments before the last three, by what they ask for in words, such as `all devices`. */
  lists(): Record<string, Leading>;
  /** It makes an object for each entry, and so refuses an array that is too short. */
  makesObjects?: boolean;
  /** It refuses a NULL array together with a NULL count. */
  needsAnOutput?: boolean;
  /** By law: another id for its check, and more for its rule. */
  laws?: Partial<Record<Law, Partial<Rule> & { id?: string }>>;
}

const SETTINGS = fieldsOf<ArrayChecks>({
  when: 0,
  spec: 0,
  call: 0,
  element: 0,
  lists: 0,
  makesObjects: 0,
  needsAnOutput: 0,
  laws: 0,
});

/** Entries beyond those that a call is offered, in which a write shows and does no harm. */
const SPARE = 4;
/** Bounds the recipes where a driver reports an absurd count. */
const MOST_ENTRIES = 4096;

const NO_OUTPUTS = { array: false, count: false };

/** One list, whose length the count-only form has given. */
interface List {
  count: Fact<number>;
  offer(entries: number, outputs?: { array?: boolean; count?: boolean }): Call;
}

/** An array starts as zeros, and no entry of a list is all zeros. */
const isWritten = (entry: Value): boolean =>
  typeof entry === 'object' ? Object.values(entry ?? {}).some(isWritten) : !/^(0x)?0+$/.test(String(entry));

const entriesOf = (result: CallResult): Fact<Value[]> => result.output<Value[]>(0);

export function checkArrays(root: OpenclRoot, checks: ArrayChecks): void {
  refuseUnknownFields('setting of checkArrays()', checks, SETTINGS);
  const { call, element, lists, makesObjects, needsAnOutput, laws = {}, spec = call } = checks;

  async function listOf(leading: Input[]): Promise<List> {
    const counting = root.call(call, [...leading, 0, null, out('cl_uint')]);
    if (!(await counting.result()).succeeded) {
      const room = 256;
      const full = root.call(call, [...leading, room, out(`${element}[${room}]`), out('cl_uint')]);
      if (!(await full.result()).succeeded) unsupported('it gives no such list');
      await expectStatus(counting, 'CL_SUCCESS', 'it succeeds with an array', await full.result());
    }
    const count = await counting.read<number>();
    expect(count).to.be.at.most(MOST_ENTRIES);
    const offer: List['offer'] = (entries, { array = true, count: hasCount = true } = {}) => {
      const room = out(`${element}[${count.value + SPARE}]`);
      return root.call(call, [...leading, entries, array ? room : null, hasCount ? out('cl_uint') : null]);
    };
    return { count, offer };
  }

  function checkLaw(law: Law, usualId: string, rule: Rule, judge: (list: List) => unknown): void {
    const { id = `${usualId}/${call}`, when, ...more } = laws[law] ?? {};
    check(id, { spec, ...rule, ...more, when: allOf(checks.when, when) }, () =>
      forEvery(
        Object.entries(lists()),
        ([name, leading]) => about(name, async () => judge(await listOf(await leading()))),
        () => undefined,
      ),
    );
  }

  function judgeStored(result: CallResult, offered: number, count: Fact<number>): void {
    const entries = entriesOf(result);
    const due = Math.min(offered, count.value);
    const last = entries.value.findLastIndex(isWritten);
    if (last >= offered) {
      const stray = entries.value[last] as Value;
      // A new object has no name by which a later run could look for it.
      const { citations } = makesObjects ? entries : entries.expecting({ excludes: [stray] });
      fail(`${result.description} wrote ${last + 1} entries; it was offered ${offered}`, {
        citations: citations.map((one) => ({ ...one, facet: 'guard' })),
      });
    }
    const stored = entries.value.slice(0, due).filter(isWritten).length;
    if (stored < due) fail(`${result.description} stored ${stored} entries; expected ${due}`, entries, count);
    if (last >= due)
      warn(`${result.description} wrote ${last + 1} entries, and counts ${due}`, entries, count);
  }

  const ofShorter = makesObjects ? 'that is long enough' : 'of any length';
  checkLaw(
    'filling',
    'array',
    {
      rule: `${call} gives one count with no array and with one ${ofShorter}. It stores as many entries as it counts and as fit, and no more.`,
      titles: {
        overrun: `${call} writes past the number of entries that it is offered`,
        'wrong-value': `${call} gives a wrong count, or stores too few or too many entries`,
      },
    },
    ({ count, offer }) => {
      const judge = async (entries: number): Promise<unknown> => {
        if (entries < count.value && (makesObjects || entries === 0)) unsupported('it must be refused');
        const result = await offer(entries).result();
        await expectStatus(result, 'CL_SUCCESS', `it counts ${count.value}`);
        return together([
          () => judgeStored(result, entries, count),
          () => expect(result.output(1), 'the count without an array').to.equal(count),
        ]);
      };
      return together({
        exact: () => (count.value > 0 ? judge(count.value) : unsupported('the list is empty')),
        longer: () => judge(count.value + 2),
        'one-entry': () => judge(1),
        'one-short': () => judge(Math.max(count.value - 1, 1)),
      });
    },
  );

  checkLaw(
    'null-output',
    'null-output',
    {
      rule: `${call} ignores a NULL count, and ignores a NULL array whatever the number of entries.`,
      tries: [call, 'a NULL output that it must ignore'],
      titles: { 'wrong-value': `${call} gives another answer when one of its outputs is NULL` },
    },
    ({ count, offer }) => {
      const entries = count.value + 1;
      return together({
        'null-count': async () =>
          judgeStored(await offer(entries, { count: false }).result(), entries, count),
        'null-array': () =>
          forEvery(
            new Set([1, entries]),
            async (offered) => expect(await offer(offered, { array: false }).read()).to.equal(count),
            () => undefined,
          ),
        'both-null': () =>
          needsAnOutput
            ? unsupported('it must be refused')
            : advise(() => expectStatus(offer(0, NO_OUTPUTS), 'CL_SUCCESS')),
      });
    },
  );

  checkLaw(
    'entries',
    'entries',
    {
      rule: makesObjects
        ? `Each object that ${call} makes has a handle of its own.`
        : `${call} lists each entry once, and the same entries in every call.`,
      titles: { 'wrong-value': `${call} repeats an entry${makesObjects ? '' : ', or changes its list'}` },
    },
    async ({ count, offer }) => {
      const results = await Promise.all([1, 2].map((more) => offer(count.value + more).result()));
      if (!results.every(({ succeeded }) => succeeded)) unsupported('it fills no longer array');
      const [first, second] = results.map(entriesOf) as [Fact<Value[]>, Fact<Value[]>];
      const written = ({ value }: Fact<Value[]>): string[] => value.filter(isWritten).map(show).sort();
      const listed = makesObjects
        ? [show(root.symbol), ...written(first), ...written(second)]
        : written(first);
      const repeated = listed.find((entry, at) => listed.indexOf(entry) < at);
      if (repeated) fail(`${first.description} repeats ${repeated}`, first);
      if (makesObjects || String(written(first)) === String(written(second))) return;
      fail(`${second.description} has other entries than in the call before`, second, first);
    },
  );

  const tooShort = makesObjects ? 'an array that is too short' : 'an array of no entries';
  checkLaw(
    'refusal',
    'error/array',
    {
      rule: `${call} gives CL_INVALID_VALUE for ${tooShort}${needsAnOutput ? ', and for two NULL outputs' : ''}.`,
      tries: [call, makesObjects ? tooShort : 'outputs that can hold nothing'],
    },
    ({ count, offer }) => {
      const invalid = {
        ...((!makesObjects || count.value > 0) && { 'no-entries': offer(0) }),
        ...(makesObjects && count.value > 1 && { 'one-short': offer(count.value - 1) }),
        ...(needsAnOutput && {
          'both-null': offer(1, NO_OUTPUTS),
          'both-null-and-no-entries': offer(0, NO_OUTPUTS),
        }),
      };
      return forEvery(Object.entries(invalid), ([, made]) => expectStatus(made, 'CL_INVALID_VALUE'));
    },
  );
}
