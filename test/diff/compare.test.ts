import { expect } from 'chai';
import { parseFailOn } from '../../runner/report/diff/fail-on.ts';
import { renderDiffMarkdown } from '../../runner/report/diff/markdown.ts';
import { outlineOf } from '../../runner/report/diff/outline.ts';
import { renderDiffText } from '../../runner/report/diff/text.ts';
import { UserError } from '../../runner/errors.ts';
import { diffOf, failing, notJudged, runOf as sample } from '../gate/baselines.ts';
import { fullSample, HOST, HOSTILE } from '../report/samples.ts';

function compare(old, next, { traits = {}, pairs = [], failOn = undefined } = {}) {
  const queries = Object.fromEntries(
    next.devices
      .flatMap(({ values }) => Object.keys(values))
      .concat('Q')
      .map((query) => [query, traits]),
  );
  return diffOf(old, { ...next, queries }, { failOn, pairs });
}

/** Each row as `kind: what changed`. */
function rows(old, next, traits = {}) {
  return outlineOf(compare(sample([old]), sample([next]), { traits })).flatMap(({ kind, groups }) =>
    kind === 'findings'
      ? []
      : groups.flatMap((group) =>
          group.rows.map(({ lines, subject }) => `${kind}: ${lines.join(', ') || subject}`),
        ),
  );
}

const answering = (value, device = {}) => ({ values: { Q: value }, ...device });
const [HIGHER, LOWER, MORE] = [{ better: 'higher' }, { better: 'lower' }, { better: 'more' }];
const at = (name, version) => ({ name, version });

describe('comparing answers', () => {
  for (const [old, next, traits, expected] of [
    [64, 0, HIGHER, ['losses: 64 → 0']],
    [9, 10, HIGHER, ['gains: 9 → 10']],
    [4, 8, LOWER, ['losses: 4 → 8']],
    [2 ** 31, 2 ** 30, { ...HIGHER, unit: 'bytes' }, ['losses: 2147483648 (2 GiB) → 1073741824 (1 GiB)']],
    [0, 8, LOWER, ['changes: 0 → 8']],
    [8, 4, {}, ['changes: 8 → 4']],
    [8, 4, { ...HIGHER, volatile: true }, []],
    [true, false, HIGHER, ['losses: true → false']],
    [
      '18446744073709551615',
      '18446744073709551614',
      HIGHER,
      ['losses: 18446744073709551615 → 18446744073709551614'],
    ],
    [9, '9007199254740993', HIGHER, ['gains: 9 → 9007199254740993']],
    ['3.9.0', '3.10.0', HIGHER, ['gains: 3.9.0 → 3.10.0']],
    ['OpenCL 3.0 a', 'OpenCL 1.2 a', HIGHER, ['losses: OpenCL 3.0 a → OpenCL 1.2 a']],
    [
      'OpenCL 3.0 PoCL 7.1',
      'OpenCL 3.0 PoCL 6.0',
      HIGHER,
      ['changes: OpenCL 3.0 PoCL 7.1 → OpenCL 3.0 PoCL 6.0'],
    ],
    [[8, 8, 1], [16, 1, 8], HIGHER, ['losses: 8, 8, 1 → 16, 1, 8']],
    [['A', 'B'], ['B', 'A'], MORE, []],
    [['A', 'B'], ['B', 'A'], { ordered: true }, ['changes: A, B → B, A']],
    [['A', 'B'], ['B', 'C'], MORE, ['losses: - A', 'gains: + C']],
    [['A', 'B'], ['B', 'C'], {}, ['changes: - A, + C']],
    [[], ['REQUIRED'], LOWER, ['losses: + REQUIRED']],
    [[1, 4], [1, 2, 3, 4, 9, 10, 11, 12, 20], MORE, ['gains: + 2, + 3, + 9 to 12, + 20']],
    [[0], ['EQUALLY'], MORE, ['gains: + EQUALLY']],
    ['a  b ', 'b a', { ...MORE, separator: ' ' }, []],
    ['a;b', 'b', { ...MORE, separator: ';' }, ['losses: - a']],
    [[at('x', '0.9.0')], [at('x', '0.10.0')], MORE, ['gains: ~ x 0.9.0 → 0.10.0']],
    [[at('C', '1.2.0'), at('C', '3.0.0')], [at('C', '3.0.0')], MORE, ['losses: - C 1.2.0']],
    [{ bus: 1 }, { bus: 2 }, {}, ['changes: {bus: 1} → {bus: 2}']],
  ]) {
    it(`${JSON.stringify(old)} to ${JSON.stringify(next)} with ${JSON.stringify(traits)}`, () => {
      expect(rows(answering(old), answering(next), traits)).to.deep.equal(expected);
    });
  }

  it('shows a dropped extension once, unless its two lists disagree', () => {
    const lists = (names, versioned) => ({
      values: { L: names, L_WITH_VERSION: versioned.map((name) => at(name, '1.0.0')) },
    });
    const both = lists(['a', 'b'], ['a', 'b']);
    expect(rows(both, lists(['a'], ['a']), MORE)).to.deep.equal(['losses: - b 1.0.0']);
    expect(rows(both, lists([], ['a']), MORE)).to.deep.equal(['losses: - a', 'losses: - b 1.0.0']);
  });

  it('keeps absent, failed and changed apart', () => {
    const failed = { errors: { Q: 'CL_INVALID_VALUE' } };
    expect(rows(answering(8), failed)).to.deep.equal(['losses: 8 → (failed: CL_INVALID_VALUE)']);
    expect(rows(answering(0), failed)).to.deep.equal(['changes: 0 → (failed: CL_INVALID_VALUE)']);
    expect(rows(failed, answering(8))).to.deep.equal(['gains: (failed: CL_INVALID_VALUE) → 8']);
    expect(rows(answering(8), {})).to.deep.equal([]);
  });

  it('gates on a limit that follows from the host only when the host is the same, or the memory is its own', () => {
    const traits = { ...HIGHER, hostDependent: true };
    const smaller = { host: { ...HOST, memoryBytes: 2 ** 33 } };
    const gpu = (Q) => ({ type: 'gpu', values: { Q, CL_DEVICE_HOST_UNIFIED_MEMORY: false } });
    expect(rows(answering(8), answering(4), traits)).to.deep.equal(['losses: 8 → 4']);
    expect(rows(answering(8), answering(4, smaller), traits)).to.deep.equal(['host: 8 → 4']);
    expect(rows(answering(8), answering(4, { host: undefined }), traits)).to.deep.equal(['host: 8 → 4']);
    expect(rows(answering(8), answering(4, smaller), HIGHER)).to.deep.equal(['losses: 8 → 4']);
    expect(rows(gpu(8), { ...gpu(4), ...smaller }, traits)).to.deep.equal(['losses: 8 → 4']);
  });
});

describe('a difference between hosts', () => {
  const GIB = 2 ** 30;
  const kind = (old, next, host, hostDependent: unknown = 'memory') =>
    rows(answering(old), answering(next, { host: { ...HOST, ...host } }), {
      ...HIGHER,
      hostDependent,
    })[0].split(':')[0];

  it('is none where the memory differs by a few pages', () => {
    expect(kind(8 * GIB, 4 * GIB, { memoryBytes: 16 * GIB - 4096 })).to.equal('losses');
    expect(kind(8 * GIB, 4 * GIB, { memoryBytes: 8 * GIB })).to.equal('host');
  });

  it('explains only what follows from the part that differs', () => {
    expect(kind(8 * GIB, 4 * GIB, { cores: 4, cpu: 'Xeon' })).to.equal('losses');
    expect(kind(8, 4, { cores: 4 }, 'cores')).to.equal('host');
    expect(kind(8, 1, { cpu: 'Xeon' }, true)).to.equal('host');
  });
});

describe('a member that is gone', () => {
  it('counts once as an extension, whatever went with it', () => {
    const report = (names, status) => {
      const values = { EXTENSIONS: names, EXTENSIONS_WITH_VERSION: names.map((name) => at(name, '1.0.0')) };
      return sample([{ values, features: { present: names }, checks: { a: status, b: status } }]);
    };
    const diff = compare(report(['cl_x'], 'PASS'), report([], notJudged('unclaimed')), { traits: MORE });
    expect(diff.regressions).to.equal(1);
    expect(renderDiffText(diff)).to.include('2 checks: PASS → UNSUPPORTED');
  });

  it('is a fix and no loss where it was a stray bit', () => {
    const failure = {
      fault: 'wrong-value',
      status: 'FAIL',
      message: 'Q has 0x80.',
      citations: [{ step: 'device/Q', facet: 'value' }],
    };
    const old = answering(['A', '0x80'], { checks: { a: { status: 'FAIL', failures: [failure] } } });
    const mended = (bits) => answering(bits, { checks: { a: 'PASS' } });
    expect(rows(old, mended(['A']), MORE)).to.deep.equal(['fixes: - 0x80', 'fixes: FAIL → PASS']);
    expect(rows(old, mended([]), MORE)).to.include('losses: - A');
  });

  it('is a fix where its claim was disproved, in the answer behind it and on the platform', () => {
    const report = (isClaimed) => {
      const present = isClaimed ? ['pipes', 'platform-cl_x'] : [];
      const made = sample([
        { values: { CL_DEVICE_PIPE_SUPPORT: isClaimed }, features: { present, disproved: present } },
      ]);
      made.devices[0].values = { Q: isClaimed ? ['cl_x'] : [] };
      return made;
    };
    const { pairs } = compare(report(true), report(false), { traits: HIGHER });
    expect(pairs.flatMap(({ changes }) => changes.map(({ kind }) => kind))).to.deep.equal(['fixes', 'fixes']);
  });

  it('takes a bit that its extension withdrew for no loss', () => {
    const traits = { ...MORE, withdrawn: { A: 'cl_x-0.9.6+' } };
    const atRevision = (revision) => answering([], { features: { present: [`cl_x-${revision}+`] } });
    expect(rows(answering(['A', 'B']), atRevision('0.9.10'), traits)).to.deep.equal(
      ['changes: - A', 'losses: - B'].reverse(),
    );
    expect(rows(answering(['A']), atRevision('0.9.5'), traits)).to.deep.equal(['losses: - A']);
  });
});

describe('comparing checks', () => {
  const checking = (a, device = {}) => ({ checks: { a, same: 'PASS' }, ...device });

  for (const [kind, moves] of Object.entries({
    failures: [
      'PASS → FAIL',
      'WARN → TIMEOUT',
      'UNSUPPORTED → FAIL',
      'FAIL → CRASH',
      'PASS → UNRESOLVED',
      'FAIL → UNRESOLVED',
    ],
    fixes: ['CRASH → PASS', 'FAIL → WARN', 'FAIL → UNSUPPORTED'],
    gains: ['UNSUPPORTED → PASS'],
    changes: ['PASS → WARN', 'PASS → UNSUPPORTED'],
  })) {
    it(`counts ${moves.join(', ')} among the ${kind}`, () => {
      for (const move of moves) {
        const [old, next] = move
          .split(' → ')
          .map((status) => (status === 'UNSUPPORTED' ? notJudged('unclaimed') : status));
        expect(rows(checking(old), checking(next))).to.deep.equal([`${kind}: ${move}`]);
      }
    });
  }

  it('sees a known fault grow, and shrink', () => {
    const [few, many] = [failing('crash@image'), failing('crash@image', 'crash@pipe')].map((a) =>
      checking(a),
    );
    expect(rows(few, many)).to.deep.equal(['failures: CRASH (crash@image) → CRASH (crash@image/pipe)']);
    expect(rows(many, few)).to.deep.equal(['fixes: CRASH (crash@image/pipe) → CRASH (crash@image)']);
  });

  it('counts a failure that the old host had no room for, but not one that the user or a crash hid', () => {
    const next = sample([checking(failing('crash'))]);
    const count = (a, fields = {}) => compare(sample([checking(a)], fields), next).regressions;
    expect(count(notJudged('left-out'))).to.equal(1);
    expect(count(notJudged('left-out'), { selection: { params: { 'full-size': '0' } } })).to.equal(0);
    expect(count(notJudged('left-out', { listed: 'SKIP' }))).to.equal(0);
    expect(count(notJudged('blocked'))).to.equal(0);
  });

  it('sees a file that stops loading, and a new check that fails', () => {
    const next = sample([{ checks: { same: 'PASS', added: 'FAIL' } }]);
    next.devices.push({
      id: 'host',
      backend: 'host',
      kind: 'host',
      name: 'host',
      values: {},
      errors: {},
      evidence: {},
    });
    next.results.push({ id: 'host/file/a.ts', device: 'host', status: 'UNRESOLVED' });
    const { pairs } = compare(sample([checking('PASS')]), next);
    expect(pairs.flatMap(({ changes }) => changes.map(({ kind, id }) => `${kind} ${id}`))).to.deep.equal([
      'failures added',
      'failures host/file/a.ts',
    ]);
  });

  it('has a problem with one shard in place of a run', () => {
    const shard = sample([checking('PASS')], { selection: { params: {}, shard: { index: 1, count: 5 } } });
    expect(compare(sample([checking('PASS')]), shard).problems[0]).to.include('only shard 1 of 5');
    expect(compare(shard, shard).problems).to.deep.equal([]);
  });

  it('says what changed when --fail-on counts nothing', () => {
    const diff = compare(sample([checking('PASS')]), sample([checking('FAIL')]), { failOn: 'none' });
    expect(renderDiffText(diff)).to.match(
      /\n1 difference, with 1 for the worse that --fail-on leaves out\.\n$/,
    );
  });

  it('looks through a baseline', () => {
    const known = checking({ status: 'XFAIL', actual: 'FAIL', listed: 'FAIL' });
    expect(rows(checking('FAIL'), known)).to.deep.equal([]);
    expect(rows(checking('PASS'), known)).to.deep.equal(['failures: PASS → FAIL']);
  });

  it('takes what only one report ran or captured for no change', () => {
    const old = sample([checking('PASS', answering(8))], { selection: { params: { full: '1' } } });
    const filtered = { selection: { params: {}, filter: 'same' } };
    for (const next of [
      sample([{ checks: { same: 'PASS' } }], filtered),
      sample([checking('UNSUPPORTED', { importedFrom: 'clinfo' })]),
      sample([checking(notJudged('left-out'))]),
    ]) {
      const diff = compare(old, next, { failOn: 'any' });
      expect(diff.regressions).to.equal(0);
      expect(diff.notes[0]).to.match(/^Not compared: \d checks? .* that only one report has/);
    }
  });

  it('trusts the failures of a dump, and neither its passes nor its spaces', () => {
    const dump = (status) => checking(status, answering('OpenCL 3.0', { importedFrom: 'clinfo' }));
    const live = (status) => checking(status, answering('OpenCL  3.0 '));
    expect(rows(dump('PASS'), live('FAIL'))).to.deep.equal([]);
    expect(rows(live('PASS'), dump('FAIL'))).to.deep.equal(['failures: PASS → FAIL']);
    expect(rows(dump('PASS'), dump('FAIL'))).to.deep.equal(['failures: PASS → FAIL']);
  });

  it('has a problem with an incomplete report, and with reports that share nothing', () => {
    const whole = sample([checking('PASS')]);
    expect(compare(whole, { ...whole, complete: false }).problems).to.deep.equal([
      'new.json: the run is incomplete',
    ]);
    expect(compare(sample([]), sample([])).problems[0]).to.include('no check or query in common');
  });

  it('has a problem when both runs gave up on a device', () => {
    const abandoned = sample([{ checks: { a: 'UNRESOLVED', b: 'UNRESOLVED', c: 'PASS' } }]);
    expect(compare(abandoned, abandoned).problems).to.deep.equal(['neither run could test opencl/PoCL/cpu']);
  });

  it('counts as regressions the kinds that --fail-on names', () => {
    const [old, next] = [
      sample([{ checks: { a: 'PASS', b: 'FAIL', c: 'PASS' } }]),
      sample([{ checks: { a: 'FAIL', b: 'PASS', c: 'UNSUPPORTED' } }]),
    ];
    const counts = [undefined, 'failures', 'Fixes, losses', 'any', 'none'].map(
      (failOn) => compare(old, next, { failOn }).regressions,
    );
    expect(counts).to.deep.equal([1, 1, 1, 3, 0]);
    for (const list of ['loses', '']) expect(() => parseFailOn(list)).to.throw(UserError, 'unknown kind');
  });
});

describe('the findings of a diff', () => {
  const short = (query) => ({
    status: 'FAIL' as const,
    failures: [{ fault: 'accepted' as const, status: 'FAIL', call: 'clGetX', query, shape: 'one-short' }],
  });
  const states = (old, next) =>
    compare(sample([{ checks: old }]), sample([{ checks: next }])).pairs.flatMap(({ findings = [] }) =>
      findings.map(({ state, results }) => `${state} ${results}`),
    );

  it('are new, changed or fixed, one for each bug', () => {
    const [none, one, both] = [
      { a: 'PASS', b: 'PASS' },
      { a: short('A'), b: 'PASS' },
      { a: short('A'), b: short('B') },
    ];
    expect(states(none, both)).to.deep.equal(['new a,b']);
    expect(states(one, both)).to.deep.equal(['changed a,b']);
    expect(states(both, none)).to.deep.equal(['fixed a,b']);
    expect(states({ ...both, c: 'PASS' }, { ...both, c: failing('crash') })).to.deep.equal(['new c']);
  });

  it('are not fixed by going unjudged', () => {
    expect(states({ a: short('A') }, { a: notJudged('blocked') })).to.deep.equal([]);
  });
});

describe('pairing devices', () => {
  const paired = (old, next, pairs = []) =>
    compare(sample(old), sample(next), { pairs })
      .pairs.filter((pair) => (pair.old ?? pair.new).kind === 'device')
      .map((pair) => `${pair.old?.id} ${pair.new?.id}`.replaceAll('opencl/', ''));
  const units = (name, Q) => answering(Q, { name });

  it('follows renamed and reordered devices by their answers', () => {
    expect(
      paired([units('basic', 1), units('pthread', 8)], [units('cpu', 8), units('cpu-minimal', 1)]),
    ).to.deep.equal(['PoCL/basic PoCL/cpu-minimal', 'PoCL/pthread PoCL/cpu']);
    expect(paired([units('a', 1), units('a', 2)], [units('a', 2), units('a', 1)])).to.deep.equal([
      'PoCL/a PoCL/a~2',
      'PoCL/a~2 PoCL/a',
    ]);
  });

  it('follows a renamed platform, and keeps versions apart', () => {
    expect(paired([{ on: 'Old' }], [{ on: 'New' }])).to.deep.equal(['Old/cpu New/cpu']);
    expect(
      paired(
        ['5', '6'].map((version) => answering(version, { version })),
        [answering('6', { version: '6' })],
      ),
    ).to.deep.equal(['PoCL/cpu undefined', 'PoCL/cpu~2 PoCL/cpu']);
  });

  it('takes a device with no counterpart for a loss or a gain, and counts its failures as the gate does', () => {
    const crashing = { checks: { a: failing('crash') } };
    expect(rows({ name: 'a', type: 'gpu' }, crashing)).to.deep.equal([
      'failures: (not run) → CRASH',
      'losses: the device is gone',
      'gains: the device is new',
    ]);
    expect(compare(sample([crashing]), sample([crashing, crashing])).regressions).to.equal(0);
  });

  it('does not miss a device that the other run was told to leave out', () => {
    const leftOut = [{ backend: 'opencl' as const, platform: 'rusticl', name: 'cpu', type: 'cpu' as const }];
    const diff = compare(
      sample([answering(1), { on: 'rusticl' }, { backend: 'sycl' }]),
      sample([answering(1)], { selection: { params: {}, leftOut } }),
    );
    expect(diff).to.deep.include({ regressions: 0, problems: [] });
    expect(diff.notes.join()).to.include('opencl/rusticl/cpu').and.include('sycl/PoCL/cpu');
  });

  it('does not miss a worker that only shared the shards of a run', () => {
    const workers = ['a', 'b'].map((name) => answering(1, { name, partial: true }));
    expect(compare(sample(workers), sample([answering(1)])).regressions).to.equal(0);
    expect(compare(sample(workers), sample([{ on: 'Other' }])).regressions).to.equal(2);
  });

  it('lets the user choose', () => {
    expect(
      paired([{ name: 'pthread' }], [{ name: 'pthread' }, { on: 'Intel', name: 'Xeon' }], ['pthread=xeon']),
    ).to.deep.equal(['PoCL/pthread Intel/Xeon', 'undefined PoCL/pthread']);
  });

  for (const [pairs, message] of [
    [['one'], 'write it as OLD=NEW'],
    [['one=four'], '"four" names no device in the new report; it has opencl/PoCL/one'],
    [['PoCL=one'], 'more than one device in the old report'],
    [['one=three'], 'not asked the same queries'],
    [['one=one', 'two=one'], 'one pair only'],
  ]) {
    it(`refuses --pair ${pairs}`, () => {
      const devices = [{ name: 'one' }, { name: 'two' }, { name: 'three', backend: 'sycl' }];
      expect(() => paired(devices, devices, pairs)).to.throw(UserError, message);
    });
  }
});

describe('showing a diff', () => {
  const unsupported = { status: 'UNSUPPORTED' as const, message: 'needs images' };
  const diff = compare(
    sample([
      {
        name: 'pthread',
        version: '3.1',
        values: { Q: ['A', 'B'] },
        checks: { a: 'PASS', b: 'PASS', c: 'PASS', d: { status: 'CRASH', message: 'SIGSEGV' }, e: 'PASS' },
      },
    ]),
    sample([
      {
        version: '5.0',
        values: { Q: [] },
        checks: {
          a: unsupported,
          b: unsupported,
          c: unsupported,
          d: 'PASS',
          e: { status: 'FAIL', message: '4 bytes', link: 'https://example.org/e' },
        },
      },
    ]),
    { traits: MORE },
  );

  it('puts the worst first, and folds checks that have one cause', () => {
    const heading = '  opencl/PoCL/pthread → opencl/PoCL/cpu (3.1 → 5.0)';
    expect(renderDiffText(diff).replace(/^Findings[^]*?\n\n/, '')).to.equal(`New failures (1)
${heading}
    e: PASS → FAIL
        4 bytes
        https://example.org/e

Lost capabilities (1)
${heading}
    Q
        - A
        - B

Fixes (1)
${heading}
    d: CRASH → PASS
        was: SIGSEGV

Other changes (3)
${heading}
    3 checks: PASS → UNSUPPORTED
        -v names them

2 regressions in 6 differences.
`);
    expect(renderDiffText(diff, { verbose: true })).to.include(
      'UNSUPPORTED\n        a\n        b\n        c\n',
    );
    expect(renderDiffMarkdown(diff)).to.include(
      '- `e`: `PASS → FAIL` ([specification](https://example.org/e))\n  - `4 bytes`',
    );
  });

  it('keeps a hostile name as text in the terminal and in Markdown', () => {
    const hostile = compare(fullSample('text', 'PASS'), fullSample(HOSTILE), { pairs: ['First=First'] });
    expect(renderDiffText(hostile).replaceAll('\n', ''))
      .to.include('<img')
      .and.not.match(/[\p{Cc}\u2028\u202e]/u);
    const outsideCode = renderDiffMarkdown(hostile).replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
    expect(outsideCode).not.to.match(/img|script|@all|`|not ok/);
  });
});
