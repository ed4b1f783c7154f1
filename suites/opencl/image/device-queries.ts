// RUN: %{run} %s
// The queries of clGetDeviceImageInfoQCOM, which asks a device about an image that has not been made.
import { checkObjects, eachDevice, type Specimen } from 'infocheck';
import { formatArgument, RGBA8 } from './support/formats.ts';

eachDevice('opencl/device-image', (device) => {
  const sized = (width: number, height: number): Specimen => ({
    name: `${width}x${height}-image`,
    make: () => ({ handle: device.with(width, height, formatArgument(RGBA8)) }),
  });
  checkObjects(device, {
    object: 'device-image',
    when: 'images && cl_qcom_ext_host_ptr',
    specimens: [sized(64, 8), sized(333, 100)],
  });
});
