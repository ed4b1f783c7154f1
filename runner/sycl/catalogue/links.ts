const SPECIFICATION = 'https://registry.khronos.org/SYCL/specs/sycl-2020/html/sycl-2020.html';

/** Resolves an anchor of SYCL 2020, or a whole address. */
export function syclLink(place: string): string {
  return place.startsWith('https://') ? place : `${SPECIFICATION}#${place}`;
}
