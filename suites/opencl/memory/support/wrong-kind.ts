/** Asks a buffer a query that only an image or a pipe has. */
import { catalogue, expectStatus, leftOpen, type OpenclDevice, type QueryName } from 'infocheck';

/** Unless `isRequired`, any fault is a warning, since NULL is the only bad handle that a driver must detect. */
export function expectNoAnswerFromBuffer(
  device: OpenclDevice,
  query: QueryName,
  isRequired = false,
): Promise<void> {
  const { value, type, entryPoint } = catalogue.query(query);
  const buffer = device.makeBuffer('plain-buffer', 'CL_MEM_READ_WRITE', 64);
  // A driver that does answer gives whatever lies in its memory.
  const answer = buffer.ask({ value, type, entryPoint, volatile: true });
  const judge = (): Promise<void> =>
    expectStatus(answer, 'CL_INVALID_MEM_OBJECT', `${query} was asked of a buffer`);
  return isRequired ? judge() : leftOpen(judge);
}
