// RUN: %{run} %s
import { check, eachDevice, expect } from 'infocheck';
import { checkDescriptors, checkMade } from '../support/objects.ts';

eachDevice('sycl/queue', (device) => {
  checkMade(device, 'queue', {
    rule: 'A queue can be made on a context and its device.',
    spec: 'api:queue-ctor-context-device',
  });

  check(
    'made/profiling-queue',
    {
      rule: 'enable_profiling works with aspect::queue_profiling, and throws errc::feature_not_supported without it.',
      spec: 'api:aspect-queue-profiling',
    },
    async () => {
      const [claim, attempt] = await Promise.all([
        device.hasAspect('queue_profiling'),
        device.object('profiling-queue').make(),
      ]);
      return claim.value ? attempt.value : attempt.expectThrown('feature_not_supported');
    },
  );

  checkDescriptors(
    device,
    'queue',
    { objects: ['queue'] },
    {
      context: {
        rule: 'It is the context that the queue was made on.',
        judge: (answer) => expect(answer).to.equal('context'),
      },
      device: {
        rule: 'It is the device that the queue was made on.',
        judge: (answer) => expect(answer).to.equal('device'),
      },
    },
  );
});
