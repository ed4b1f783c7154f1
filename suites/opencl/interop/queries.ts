// RUN: %{run} %s
import { catalogue, check, eachDevice, untested } from 'infocheck';

// These need objects that only another API can make. They are declared so that a report shows the gap.
for (const object of ['gl-context', 'gl-texture', 'accelerator']) {
  eachDevice(`opencl/${object}`, () => {
    for (const { name, entryPoint, link, when, covers, unaskable } of catalogue.queriesOf(object)) {
      const rule = { rule: `${entryPoint} answers ${name}.`, spec: link, when, covers };
      check(`value/${name}`, rule, () => untested(String(unaskable)));
    }
  });
}

const UNCALLED: [call: string, extension: string, needed: string][] = [
  ['clGetGLObjectInfo', 'cl_khr_gl_sharing', 'an object that OpenGL made'],
  ['clGetDeviceIDsFromD3D10KHR', 'cl_khr_d3d10_sharing', 'a Direct3D device'],
  ['clGetDeviceIDsFromD3D11KHR', 'cl_khr_d3d11_sharing', 'a Direct3D device'],
  ['clGetDeviceIDsFromDX9MediaAdapterKHR', 'cl_khr_dx9_media_sharing', 'a DirectX 9 adapter'],
  ['clGetDeviceIDsFromDX9INTEL', 'cl_intel_dx9_media_sharing', 'a DirectX 9 device'],
  ['clGetDeviceIDsFromVA_APIMediaAdapterINTEL', 'cl_intel_va_api_media_sharing', 'a VA-API display'],
  ...['GLTexture', 'DX9MediaSurface', 'D3D10Texture', 'D3D11Texture', 'VA_APIMediaSurface'].map(
    (kind): [string, string, string] => [
      `clGetSupported${kind}FormatsINTEL`,
      'cl_intel_sharing_format_query',
      "a context that shares another API's objects",
    ],
  ),
];

eachDevice('opencl/interop', () => {
  for (const [call, when, needed] of UNCALLED)
    check(call, { rule: `${call} reports what can be shared.`, spec: when, when }, () =>
      untested(`it needs ${needed}`),
    );
});
