/** What a baseline expects and a device lacks, as results. No filter or shard leaves them out. */
import { EVERY_DEVICE } from '../baseline/file.ts';
import { countDevices, EXPECTED_FEATURE, isDevice, targetsUnder, type Target } from '../baseline/targets.ts';
import { deviceValue, lostCapabilities } from '../comparison.ts';
import { asProducts, isFormat, listedAs, stemOf } from '../features.ts';
import type { Result } from '../model.ts';
import { counted } from '../results.ts';

/** One for each feature, one for all formats and one for a lack of devices. */
export function lossesOf(target: Target, targets: Target[]): Result[] {
  const { record, blocks, entries } = target;
  if (record?.kind !== 'device') return [];
  const losses = new Map<string, Result>();
  const lose = (lostFeature: string, message: string): void => {
    const id = `${record.backend}/${EXPECTED_FEATURE}/${stemOf(lostFeature)}`;
    if (entries.get(id.toLowerCase())?.listing === 'SKIP') return;
    const failures: Result['failures'] = [{ fault: 'missing', status: 'FAIL', message }];
    losses.set(id.toLowerCase(), { id, device: record.id, status: 'FAIL', message, failures, lostFeature });
  };
  const keys = [EVERY_DEVICE, deviceValue(record) ?? EVERY_DEVICE];
  const expected = blocks.flatMap(({ capabilities }) => keys.flatMap((key) => capabilities.get(key) ?? []));
  const lost = lostCapabilities([...new Set(expected)], record);
  for (const name of lost.filter((one) => !isFormat(one))) {
    const held = listedAs(record, name);
    const lack = held ? `has only ${held}, and not` : 'does not have';
    lose(name, `the device ${lack} ${name}, which the baseline expects`);
  }
  const formats = lost.filter(isFormat);
  const lack = `the device lacks ${counted(formats.length, 'image format')} that the baseline expects`;
  if (formats.length > 0) lose('image-formats', `${lack}: ${asProducts(formats).join('; ')}`);
  for (const block of blocks.filter((one) => targetsUnder(one, targets).find(isDevice) === target)) {
    const { devices = 0, header = 'the baseline' } = block;
    const count = countDevices(block, targets);
    if (count < devices) lose('devices', `${header} expects ${devices} devices, and the run has ${count}`);
  }
  return [...losses.values()];
}
