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
      impact:
        'A program that tests the aspect before it profiles gets an exception, or times that mean nothing.',
      spec: 'api:aspect-queue-profiling',
    },
    async () => {
      const [claim, attempt] = await Promise.all([
        device.hasAspect('queue_profiling'),
        device.object('profiling-queue').make(),
      ]);
      attempt.expectDeclared();
      return claim.value ? attempt.value : attempt.expectThrown('feature_not_supported');
    },
  );

  check(
    'khr_empty',
    {
      rule: 'With sycl_khr_queue_empty_query, khr_empty() is declared, and true for a queue that was waited for.',
      impact: 'A program that tests the macro does not compile, or one that polls the queue waits for ever.',
      spec: 'api:queue-khr-empty',
      titles: { missing: 'SYCL_KHR_QUEUE_EMPTY_QUERY is defined, but queue::khr_empty is missing' },
      when: 'SYCL_KHR_QUEUE_EMPTY_QUERY',
    },
    async () =>
      expect((await device.object('finished-queue').call('khr_empty()')).expectDeclared()).to.equal(true),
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
