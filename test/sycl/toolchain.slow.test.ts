import { expect } from 'chai';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { buildProbe } from '../../runner/sycl/build/probe.ts';
import { findToolchain } from '../../runner/sycl/build/toolchain.ts';
import { infocheck, runReport, scratchDir, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { folderWith, icds, rootOf } from './support.ts';

/** A prefix with a runtime's files, and programs that note each compilation and write an empty probe. */
function prefixWith(programs: string[], script = 'touch probe') {
  const prefix = scratchDir();
  for (const file of ['include/sycl/sycl.hpp', 'lib/libsycl.so', ...programs.map((name) => `bin/${name}`)]) {
    mkdirSync(dirname(join(prefix, file)), { recursive: true });
    writeFileSync(
      join(prefix, file),
      `#!/bin/sh\ncase "$*" in *-###*) exit;; *-dD*) echo '# 1 "${prefix}/include/sycl/sycl.hpp"'; exit;; esac\necho ${prefix}/lib/libsycl.so\necho >> ${prefix}/calls\n${script}\n`,
      { mode: 0o755 },
    );
  }
  return prefix;
}

describe('SYCL toolchains', () => {
  const saved = { ...process.env };
  afterEach(() => {
    delete process.env.XDG_CACHE_HOME;
    Object.assign(process.env, saved);
  });

  const onPath = (...folders: string[]) => {
    process.env.PATH = folders.join(delimiter);
    return findToolchain({});
  };

  it('are sought on PATH: icpx, a clang++ with SYCL, acpp, then a runtime', () => {
    const bin = (...programs: string[]) => join(prefixWith(programs), 'bin');
    const [all, clang, runtime] = [bin('icpx', 'clang++', 'acpp'), bin('clang++', 'acpp'), bin('g++')];
    const plain = folderWith({ 'clang++': '#!/bin/sh', acpp: '#!/bin/sh' });
    expect(onPath(all).compile).to.eql([join(all, 'icpx'), '-fsycl']);
    expect(onPath(clang).compile).to.eql([join(clang, 'clang++'), '-fsycl']);
    expect(onPath(plain).compile).to.eql([join(plain, 'acpp')]);
    expect(onPath(runtime)).to.include({ isSyclCompiler: false, root: dirname(runtime) });
    expect(() => onPath(bin())).to.throw('install g++');
  });

  it('take flags after the sources, with their paths made absolute', () => {
    const { link } = findToolchain({
      syclCxx: join(prefixWith(['acpp']), 'bin/acpp'),
      syclFlags: `-Itest -I test -DA='b c' -lm`,
    });
    expect(link).to.eql([`-I${resolve('test')}`, '-I', resolve('test'), '-DA=b c', '-lm']);
  });

  const refusals: [args: string[], message: string][] = [
    [[], 'micromamba create'],
    [['--sycl-cxx', 'absent++'], 'no such program'],
    [['--sycl-cxx', 'g++'], '--sycl-root'],
    [['--sycl-root', '.'], 'include/sycl/sycl.hpp'],
    [['--sycl-flags', '-I"open'], '--sycl-flags: '],
    [['--agent', 'true'], 'leave out --agent'],
  ];
  for (const [args, message] of refusals) {
    it(`exit 2 and say what to do: ${args.join(' ') || 'none'}`, async () => {
      const env = { PATH: folderWith({ 'g++': '#!/bin/sh' }) };
      const { status, stderr } = await infocheck(['--backend', 'sycl', ...args], { env });
      expect(status).to.equal(2);
      expect(stderr).to.include(message);
    });
  }

  describe('build the probe', () => {
    const build = (prefix: string, scratch = scratchDir()) =>
      buildProbe(
        findToolchain({ syclCxx: join(prefix, 'bin/icpx') }),
        scratch,
        new AbortController().signal,
      ).then(({ program }) => program);
    const calls = (prefix: string) => readFileSync(join(prefix, 'calls')).length;
    beforeEach(() => void (process.env.XDG_CACHE_HOME = scratchDir()));

    it('once, safely side by side, and again when a header, the library or the compiler changes', async () => {
      const prefix = prefixWith(['icpx']);
      const [first, second] = await Promise.all([build(prefix), build(prefix)]);
      expect([second, await build(prefix), calls(prefix)]).to.eql([first, first, 2]);
      expect(readdirSync(dirname(first))).to.have.length(2);
      for (const file of ['include/sycl/sycl.hpp', 'lib/libsycl.so', 'bin/icpx']) {
        writeFileSync(join(prefix, file), '\n', { flag: 'a' });
        await build(prefix);
      }
      expect(calls(prefix)).to.equal(5);
    });

    it('again after a header changed while it was being compiled', async () => {
      const prefix = prefixWith(
        ['icpx'],
        'sleep 0.1; [ -e "$0.once" ] || touch "$0.once" "${0%/*}/../include/sycl/sycl.hpp"; touch probe',
      );
      for (let runs = 0; runs < 3; runs++) await build(prefix);
      expect(calls(prefix)).to.equal(2);
    });

    it("in the run's own folder when the cache cannot be written", async () => {
      process.env.XDG_CACHE_HOME = join(folderWith({ file: '' }), 'file');
      const scratch = scratchDir();
      expect(dirname(await build(prefixWith(['icpx']), scratch))).to.equal(scratch);
    });

    it("or show the compiler's error, and keep nothing", async () => {
      const prefix = prefixWith(['icpx'], 'echo "main.cpp:1: error: no luck" >&2; touch probe; false');
      expect(await build(prefix).catch(({ message }) => message)).to.include('error: no luck');
      expect(readdirSync(join(process.env.XDG_CACHE_HOME!, 'infocheck'))).to.eql([]);
    });
  });

  it('give results, not a failed build, for descriptors that are missing or differ', async function () {
    need(this, 'sycl-2025.3.2', 'g++', 'pocl-3.1');
    const root = scratchDir();
    cpSync(join(rootOf('2025.3.2'), 'include'), join(root, 'include'), { recursive: true });
    symlinkSync(join(rootOf('2025.3.2'), 'lib'), join(root, 'lib'));
    const traits = join(root, 'include/sycl/info/device_traits.def');
    const edited = readFileSync(traits, 'utf8')
      .replace('vendor_id,', 'renamed,')
      .replace('address_bits, uint32_t', 'address_bits, int')
      .replace('(device, reference_count,', '(device, native_vector_width_long_long,');
    writeFileSync(traits, edited);
    const args = [
      '--backend',
      'sycl',
      '--sycl-root',
      root,
      ...icds('pocl-3.1'),
      '--filter',
      'device/(type|value)/(?!extensions|has_extension)',
    ];
    const { report } = await runReport(args, { env: { XDG_CACHE_HOME: scratchDir() } });
    expect(unexpected(report).map(({ status, id }) => `${status} ${id}`)).to.eql([
      'FAIL sycl/device/type/address_bits',
      'FAIL sycl/device/type/vendor_id',
      // The headers declare it, and the library lacks it.
      'FAIL sycl/device/value/native_vector_width_long_long',
    ]);
  });
});
