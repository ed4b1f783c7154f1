// RUN: %{run} %s
// A listed extension has its functions. Left out: those that the loader supplies, and experimental ones.
import { check, eachDevice, expect, forEvery, text } from 'infocheck';

const LOOK_UP = 'clGetExtensionFunctionAddressForPlatform';

const FUNCTIONS: Record<string, string[]> = {
  cl_khr_create_command_queue: ['clCreateCommandQueueWithPropertiesKHR'],
  cl_khr_external_memory: ['clEnqueueAcquireExternalMemObjectsKHR', 'clEnqueueReleaseExternalMemObjectsKHR'],
  cl_khr_external_semaphore: ['clGetSemaphoreHandleForTypeKHR'],
  cl_khr_semaphore: ['clEnqueueSignalSemaphoresKHR', 'clEnqueueWaitSemaphoresKHR'],
  cl_khr_suggested_local_work_size: ['clGetKernelSuggestedLocalWorkSizeKHR'],
  cl_khr_terminate_context: ['clTerminateContextKHR'],
  cl_ext_migrate_memobject: ['clEnqueueMigrateMemObjectEXT'],
};

eachDevice('opencl/device', (device) => {
  for (const [extension, names] of Object.entries(FUNCTIONS)) {
    const rule = `Where ${extension} is listed, the platform has ${names.join(' and ')}.`;
    check(
      `functions/${extension}`,
      { rule, spec: extension, when: `${extension} && platform-opencl-1.2+` },
      () =>
        forEvery(names, async (name) => {
          const { returned } = await device.call(LOOK_UP, [device.platformHandle, text(name)]).result();
          const claim = device.reported('CL_DEVICE_EXTENSIONS');
          expect(returned, `${extension} is listed`).given(claim).not.to.equal(null);
        }),
    );
  }
});
