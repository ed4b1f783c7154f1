import { expect } from 'chai';
import { hasIntelDriver, isGpuModel } from '../../runner/sycl/features/dpcpp.ts';

describe("the features of DPC++'s tests", () => {
  it("tell a GPU's model from its architecture, or not at all", () => {
    const arc = { device_type: 'gpu', ext_oneapi_architecture: 'intel_gpu_acm_g10' };
    const names = [
      'arch-intel_gpu_acm_g10',
      'arch-intel_gpu_pvc',
      'gpu-intel-dg2',
      'gpu-intel-gen12',
      'gpu-amd-gfx90a',
      'gpu-intel-pvc-1T',
      'gpu-intel-pvc',
      'architecture-intel_gpu_acm_g10',
    ];
    expect(names.map((name) => isGpuModel(name, arc))).to.eql([
      true,
      false,
      true,
      false,
      false,
      undefined,
      false,
      true,
    ]);
    expect(['gpu', 'cpu'].map((type) => isGpuModel('gpu-intel-dg2', { device_type: type }))).to.eql([
      undefined,
      false,
    ]);
  });

  it("hold only Intel's drivers to a version", () => {
    const has = (name: string, vendor: string, version: string, type = 'gpu') =>
      hasIntelDriver(name, { vendor, driver_version: version, device_type: type });
    const due = 'intel-gpu-driver-26370+';
    expect([
      has(due, 'Intel(R) Corporation', '1.3.26370'),
      has(due, 'Intel(R) Corporation', '23.17.26241.33'),
      has(due, 'Other', '1.3.10000'),
    ]).to.eql([true, false, true]);
    expect(has('intel-cpu-driver-2026+', 'Intel(R) Corporation', '2025.20.10.0.23_160000', 'cpu')).to.equal(
      false,
    );
  });
});
