// RUN: %{run} %s
import { check, eachDevice, expect, fail, untested } from 'infocheck';

/** Each class, with the place of its get_backend in the specification. */
const CLASSES = {
  platform: 'api:platform-get-backend',
  device: 'api:device-get-backend',
  context: 'api:context-get-backend',
  queue: 'api:queue-get-backend',
  event: 'api:event-get_backend_info',
};

/** The descriptors that DPC++ takes in get_backend_info, with the backend that it gives each to. */
const DPCPP_DESCRIPTORS = {
  'platform::version': 'opencl',
  'device::version': 'opencl',
  'device::backend_version': 'level_zero',
};

eachDevice('sycl/backend', (device) => {
  function checkDeclaresInfo(name: string, spec: string): void {
    check(
      `get_backend_info/${name}`,
      {
        rule: `${name}::get_backend_info is declared.`,
        impact: "A program that asks for a backend's own descriptors does not compile.",
        titles: { 'wrong-value': 'The implementation lacks get_backend_info()' },
        spec,
      },
      async () => {
        const answer = (await device.declaresBackendInfo(name)).expectDeclared();
        if (answer.value === null) untested('it takes none of the descriptors that infocheck knows');
        if (!answer.value) fail(`${answer.description} is not declared`, answer);
      },
    );
  }

  for (const [name, spec] of Object.entries(CLASSES)) {
    check(
      `get_backend/${name}`,
      {
        rule: `${name}::get_backend is declared, and gives the backend of the device.`,
        impact:
          'A program cannot tell which backend it is on, and so which native calls and queries it may use.',
        spec,
      },
      async () => {
        const answer = (await device.object(name).call('get_backend()')).expectDeclared();
        expect(answer).to.equal(await device.call('get_backend()'));
      },
    );
    checkDeclaresInfo(name, name === 'event' ? spec : `${spec}-info`);
  }
  checkDeclaresInfo('kernel', 'sec:kernel.query');

  for (const [descriptor, backend] of Object.entries(DPCPP_DESCRIPTORS)) {
    check(
      `get_backend_info/${descriptor}`,
      {
        rule: `device.get_backend_info<info::${descriptor}>() answers on ${backend}, and throws errc::backend_mismatch on other backends.`,
        impact:
          'A program that tries each backend in turn takes the answer of another backend for that of this one.',
        spec: 'api:device-get-backend-info',
        when: 'dpcpp',
        // No backend's specification says whose descriptor it is.
        advisory: true,
      },
      async () => {
        const answer = await device.call(`get_backend_info<${descriptor}>()`);
        const isOwn = device.has(backend) ?? untested('the backend is not known');
        return isOwn ? answer.value : answer.expectThrown('backend_mismatch');
      },
    );
  }
});
