// RUN: %{run} %s
import { catalogue, check, eachDevice, untested } from 'infocheck';

// These need objects that only another API can make. They are declared so that a report shows the gap.
for (const object of ['gl-context', 'gl-texture', 'accelerator', 'svm-pointer']) {
  eachDevice(`opencl/${object}`, () => {
    for (const { name, entryPoint, link, when, covers, unaskable } of catalogue.queriesOf(object)) {
      const rule = { rule: `${entryPoint} answers ${name}.`, spec: link, when, covers };
      check(`value/${name}`, rule, () => untested(String(unaskable)));
    }
  });
}
