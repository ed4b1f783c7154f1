// RUN: %{run} %s
import { eachDevice, expect, forEvery, together, type SyclObject } from 'infocheck';
import { checkSignatures, checkValue, expectObject } from '../support/functions.ts';
import { places, type Place } from '../support/places.ts';

interface Way extends Place {
  kind: string;
  /** The function that moves the pointer within its allocation. */
  offset?: string;
}

eachDevice('sycl/usm', (device) => {
  checkSignatures(device, 'usm');
  const contextOf = ({ source }: Place): SyclObject => device.construct('context', source);

  const pointers = device.sweep<Way>({
    noun: 'a pointer',
    spec: 'table.usm.param.allocs',
    ways: {
      kind: {
        'to-device-memory': { kind: 'device', when: 'aspect-usm_device_allocations' },
        'to-host-memory': { kind: 'host', when: 'aspect-usm_host_allocations' },
        'to-shared-memory': { kind: 'shared', when: 'aspect-usm_shared_allocations' },
      },
      place: places(device),
      offset: {
        'at-the-start': {},
        'in-the-middle': { offset: 'middle' },
        'at-the-last-byte': { offset: 'last_byte' },
      },
    },
    make(way) {
      const start = device.construct('malloc', way.target, contextOf(way), way.kind);
      return way.offset ? device.construct(way.offset, start) : start;
    },
  });

  const [context, otherContext] = [
    device.object('context'),
    device.construct('context', device).apart('other'),
  ];

  /** Judges pointers that lie in no allocation of the context that is asked. */
  const strays = (
    judge: (pointer: SyclObject, context: SyclObject) => unknown,
  ): Record<string, () => unknown> => ({
    'null-pointer': () => judge(device.object('null-pointer'), context),
    'heap-pointer': () => judge(device.object('heap-pointer'), context),
    'other-context': () => pointers.forEach((pointer) => judge(pointer, otherContext)),
  });

  checkValue(
    device,
    'usm',
    'get_pointer_type',
    {
      rule: "get_pointer_type gives the kind of the context's allocation that the pointer lies in, and unknown for any other pointer.",
      impact:
        'A library that is given a pointer reads device memory on the host, or copies memory that needs no copy.',
    },
    () =>
      together({
        allocated: () =>
          pointers.forEach(async (pointer, way) =>
            expect(await device.invoke('get_pointer_type', pointer, contextOf(way))).to.equal(way.kind),
          ),
        ...strays(async (...args) =>
          expect(await device.invoke('get_pointer_type', ...args)).to.equal('unknown'),
        ),
      }),
  );

  checkValue(
    device,
    'usm',
    'get_pointer_device',
    {
      rule: "get_pointer_device gives the device of an allocation, or the context's first device for host memory. It throws errc::invalid for any other pointer.",
      impact: 'A library that is given a pointer submits its work to a device that cannot read it.',
      titles: { accepted: 'get_pointer_device() answers for a pointer that the context did not allocate' },
    },
    () =>
      together({
        allocated: () =>
          pointers.forEach(async (pointer, way) => {
            const answer = await device.invoke('get_pointer_device', pointer, contextOf(way));
            if (way.kind !== 'host') return expectObject(answer, way.target);
            const devices = await contextOf(way).call<string[]>('get_devices');
            return forEvery(
              devices.value.slice(0, 1),
              (first) => expect(answer).given(devices).to.equal(first),
              () => undefined,
            );
          }),
        ...strays(async (...args) =>
          (await device.invoke('get_pointer_device', ...args)).expectThrown('invalid'),
        ),
      }),
  );
});
