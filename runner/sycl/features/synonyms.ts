/** The features that stand for an expression of other features, or are always the same. */
import dpcppConfig from '../../../configs/dpcpp/lit.cfg.json' with { type: 'json' };

const TARGETS = { spir: 'opencl || level_zero', nvidia: 'cuda', amd: 'hip', native_cpu: 'native_cpu' };

export const SYNONYMS: Record<string, string> = {
  sycl: 'true',
  'spir-family': 'target-spir',
  opencl_icd: 'any-device-is-opencl',
  'any-device-is-fpga': 'any-device-is-accelerator',
  hip_amd: 'hip',
  level_zero_v1_adapter: 'level_zero',
  'non-root-user': String(process.getuid?.() !== 0),
  ...Object.fromEntries(
    Object.entries(TARGETS).flatMap(([target, backends]) => [
      [`target-${target}`, backends],
      [`any-target-is-${target}`, backends],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(dpcppConfig.features).map(([name, isPresent]) => [name, String(isPresent)]),
  ),
};
