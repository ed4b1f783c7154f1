/** The features with which DPC++'s tests name targets, tools, models of GPU and versions of Intel's drivers. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import dpcppConfig from '../../../configs/dpcpp/lit.cfg.json' with { type: 'json' };
import type { Truth } from '../../lit/expression.ts';
import type { Value } from '../../report/model.ts';
import { onPath, type Toolchain } from '../build/toolchain.ts';

const TARGETS = { spir: 'opencl || level_zero', nvidia: 'cuda', amd: 'hip', native_cpu: 'native_cpu' };

/** The features that stand for an expression of other features, or are always the same. */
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

/** Those that say what is installed beside a SYCL compiler. */
export const TOOLCHAIN_FEATURES = ['preview-breaking-changes-supported', 'ocloc', 'opencl-aot'];

export function toolchainFeaturesOf({ root, isSyclCompiler }: Toolchain): string[] {
  const holds = (file: string): boolean => root !== undefined && existsSync(join(root, file));
  const isThere = (name: string): boolean =>
    name === 'preview-breaking-changes-supported'
      ? holds('lib/libsycl-preview.so')
      : holds(`bin/${name}`) || onPath(name) !== undefined;
  return isSyclCompiler ? TOOLCHAIN_FEATURES.filter(isThere) : [];
}

export const GPU_MODEL = /^(gpu-(intel|amd)|arch(itecture)?-((intel|nvidia|amd)_[gc]pu|x86_64))(?![a-z])/;
/** What `REQUIRES-INTEL-DRIVER:` stands for. */
export const INTEL_DRIVER = /^intel-(gpu|cpu)-driver-([\d.]+)\+$/;

const FAMILIES: Record<string, RegExp> = {
  'gpu-intel-gen11': /^intel_gpu_icl/,
  'gpu-intel-gen12': /^intel_gpu_tgl/,
  'gpu-intel-dg2': /^intel_gpu_(acm|dg2)/,
  'gpu-intel-pvc': /^intel_gpu_pvc/,
  'gpu-intel-pvc-vg': /^intel_gpu_pvc_vg/,
};

export function isGpuModel(name: string, values: Record<string, Value>): Truth {
  if (/gpu/.test(name) && values.device_type !== undefined && values.device_type !== 'gpu') return false;
  const architecture = values.ext_oneapi_architecture;
  if (typeof architecture !== 'string' || architecture === 'unknown') return undefined;
  // Tests of 2024 spell it out.
  if (name.startsWith('arch')) return name.replace(/^arch(itecture)?-/, '') === architecture;
  return architecture.startsWith(name.split('-')[1] as string) && FAMILIES[name]?.test(architecture);
}

/** As in DPC++'s own harness, it holds on any device that has no such driver. */
export function hasIntelDriver(
  name: string,
  { vendor, driver_version: version, device_type: type }: Record<string, Value>,
): Truth {
  const [, kind, least = ''] = INTEL_DRIVER.exec(name) ?? [];
  if (vendor === undefined || version === undefined) return undefined;
  const [, own] = (kind === 'gpu' ? /^\d\d?\.\d\d?\.(\d{5})/ : /^(\d{4}[\d.]*)/).exec(String(version)) ?? [];
  const isSuch = own && type === kind && String(vendor).startsWith('Intel');
  return !isSuch || own.localeCompare(least, 'en', { numeric: true }) >= 0;
}
