/** Sums up the times of maps, and concludes whether the driver copies. */
import type { Measurement } from 'infocheck';

/** A map that takes this many times as long as the control, and this many microseconds longer, probably copies. */
const COPY_FACTOR = 8;
const COPY_MICROSECONDS = 40;

export function summary(name: string, unit: string, samples: number[]): Measurement {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted.at(index) as number;
  const mean = samples.reduce((sum, sample) => sum + sample) / samples.length;
  const median = at(Math.floor(samples.length / 2));
  return { name, unit, better: 'lower', value: median, min: at(0), max: at(-1), mean };
}

/** The control is the map of another, small buffer after the same write. */
export type Timing = Record<'map' | 'stale' | 'control', Measurement>;

/** If most maps were delayed, the quickest may have been too. */
const isDelayed = ({ value, min = 0 }: Measurement): boolean => value > 2 * min + COPY_MICROSECONDS;

export function conclusionOf(small: Timing, large: Timing): string {
  const stale = [small, large].filter(({ stale }) => stale.value > 0).length;
  if (stale > 0)
    return `mapping copies${stale === 1 ? ' at some sizes' : ''} (host memory is stale until mapped)`;
  // A busy machine only adds time, so the quickest maps are compared.
  const [short = 0, long = 0] = [large.control.min, large.map.min];
  if (long > COPY_MICROSECONDS && [large.control, large.map].some(isDelayed))
    return 'writes show without a map, but this host is too busy to time maps';
  if (long > COPY_FACTOR * short && long - short > COPY_MICROSECONDS)
    return 'mapping probably copies (its time grows with size)';
  return 'zero-copy (writes show without a map)';
}
