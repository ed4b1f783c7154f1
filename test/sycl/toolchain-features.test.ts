import { expect } from 'chai';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolchainFeaturesOf } from '../../runner/sycl/features/dpcpp.ts';
import { scratchDir } from '../support/paths.ts';

describe("a SYCL toolchain's features", () => {
  it('follow from what its prefix holds, and need a SYCL compiler', () => {
    const root = scratchDir();
    const features = (isSyclCompiler = true) =>
      toolchainFeaturesOf({ compile: [], link: [], root, isSyclCompiler });
    expect(features()).not.to.include('preview-breaking-changes-supported');
    for (const [folder, file] of Object.entries({ lib: 'libsycl-preview.so', bin: 'opencl-aot' })) {
      mkdirSync(join(root, folder));
      writeFileSync(join(root, folder, file), '');
    }
    expect(features()).to.include.members(['preview-breaking-changes-supported', 'opencl-aot']);
    expect(features(false)).to.eql([]);
  });
});
