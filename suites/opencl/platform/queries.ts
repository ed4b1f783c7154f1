// RUN: %{run} %s
import { eachPlatform } from 'infocheck';
import { checkErrors } from '../support/errors.ts';
import { checkOwnQueries } from '../support/inventory.ts';

eachPlatform('opencl/platform', (platform) => {
  checkOwnQueries(platform, 'platform', 'CALL-01');
  // What a NULL platform means is left to the implementation.
  checkErrors({ object: 'platform', handle: () => platform });
});
