// RUN: %{run} %s
import { eachDevice } from 'infocheck';
import { checkErrors } from '../support/errors.ts';
import { checkOwnQueries } from '../support/inventory.ts';

eachDevice('opencl/device', (device) => {
  checkOwnQueries(device, 'device', 'CALL-02');
  checkErrors({ object: 'device', handle: () => device, nullHandle: ['CL_INVALID_DEVICE', 'CALL-22'] });
});
