import { expect } from 'chai';
import { SyclSubject } from '../../runner/sycl/subject.ts';
import { SyclDevice } from '../../runner/sycl/suite/roots.ts';
import { recording } from '../sycl/support.ts';

const { devices } = await recording('icpx-2025.3');
const [platform, record] = ['platform', 'device'].map((kind) => devices.find((one) => one.kind === kind)!);
const device = new SyclDevice(new SyclSubject(record!, new SyclSubject(platform!)));

const MISTAKES: [() => unknown, RegExp][] = [
  [() => device.reported('global_mem_siz'), /did you mean global_mem_size/],
  [() => device.answer('parent_devcie'), /did you mean parent_device/],
  [() => device.platform.reported('max_compute_units'), /not a descriptor of the platform/],
  [() => device.answer('parent_device').expectThrown('errc::invalid'), /no errc; did you mean invalid/],
  [() => device.object('qeue'), /did you mean queue/],
  [() => device.object('queue').ask('queue::devcie'), /did you mean queue::device/],
  [() => device.object('queue').ask('device'), /did you mean queue::device/],
  [() => device.object('context').ask('queue::device'), /no descriptor of the context/],
  [() => device.object('queue').call('get_bakend'), /did you mean get_backend/],
  [() => device.object('context').call('khr_empty()'), /no member function of the context/],
  [() => device.invoke('get_pointer_typ'), /did you mean get_pointer_type/],
  [() => device.invoke('get_pointer_type', device), /fit none of get_pointer_type\(pointer, context\)/],
  [() => device.object('queue').hasAspect('fp64'), /the queue has no aspects/],
  [() => device.hasAspect('imgae'), /did you mean image/],
  [() => device.hasAspect('ext_intel_matirx'), /did you mean ext_intel_matrix/],
  [() => device.openclFact('CL_DEVICE_NAM'), /did you mean CL_DEVICE_NAME/],
  [() => device.object('equal-part').openclFact('CL_DEVICE_NAME'), /can be asked of the equal-part/],
  [() => device.descriptorsOf('kernal'), /did you mean kernel/],
  [() => device.declaresBackendInfo('contxt'), /did you mean context/],
];

describe('a wrong name in a SYCL test', () => {
  for (const [mistake, message] of MISTAKES) {
    it(`throws ${message}`, async () => {
      const error = await Promise.resolve()
        .then(mistake)
        .catch((thrown) => thrown);
      expect(error).to.be.instanceOf(TypeError).and.to.have.property('message').that.matches(message);
    });
  }
});
