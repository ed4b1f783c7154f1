const SPECIFICATIONS = 'https://registry.khronos.org/OpenCL/specs/3.0-unified/html';

/** Resolves an anchor of the API specification, `OpenCL_C.html#anchor`, or a whole address. */
export function openclLink(place: string): string {
  if (place.startsWith('https://')) return place;
  return `${SPECIFICATIONS}/${place.includes('.html') ? place : `OpenCL_API.html#${place}`}`;
}

const SYCL_SPECIFICATION = 'https://registry.khronos.org/SYCL/specs/sycl-2020/html/sycl-2020.html';

/** Resolves an anchor of SYCL 2020, or a whole address. */
export function syclLink(place: string): string {
  return place.startsWith('https://') ? place : `${SYCL_SPECIFICATION}#${place}`;
}
