import fc from 'fast-check';
import type { Report } from '../../runner/report/model.ts';

const PLATFORM = '"Portable Computing Language"';

/** A baseline that a report of PoCL passes, with a few lines taken out or added. */
export function editedBaselines(text: string, { results }: Report): fc.Arbitrary<string> {
  const lines = text.trimEnd().split('\n');
  const entry = fc
    .tuple(
      fc.constantFrom(...results.map(({ id }) => id)),
      fc.constantFrom('Fail', 'Fail,wrong-size', 'Fail,refused', 'Crash', 'Flake', 'Pass'),
    )
    .map(([id, listing]) => `[opencl ${PLATFORM} type=cpu]\n${id},${listing}`);
  const other = fc.constantFrom(
    '[opencl rusticl]',
    '[opencl rusticl type=gpu]',
    '[sycl rusticl]',
    `[opencl ${PLATFORM} arch=s390x]\nfeatures: cl_gone`,
    `[opencl ${PLATFORM}]\nfeatures: cl_gone`,
  );
  const dropped = fc.subarray(lines.slice(1), { maxLength: 2 });
  return fc
    .tuple(dropped, fc.array(fc.oneof(entry, other), { maxLength: 2 }))
    .map(([gone, added]) => [...lines.filter((line) => !gone.includes(line)), ...added].join('\n'));
}
