// RUN: %{run} %s
import { checkRoot, eachDevice } from 'infocheck';

eachDevice('opencl/device', (device) =>
  checkRoot(device, {
    covers: ['CALL-02'],
    nullHandle: ['CL_INVALID_DEVICE', 'CALL-22'],
    concurrent: ['CL_DEVICE_NAME', 'CL_DEVICE_EXTENSIONS'],
  }),
);
