const SPECIFICATIONS = 'https://registry.khronos.org/OpenCL/specs/unified/html';

/** Resolves an anchor of the API specification, `OpenCL_C.html#anchor`, or a whole address. */
export function openclLink(place: string): string {
  if (place.startsWith('https://')) return place;
  return `${SPECIFICATIONS}/${place.includes('.html') ? place : `OpenCL_API.html#${place}`}`;
}
