// RUN: %{run} %s
import { check, eachDevice, queriesOf, unsupported, valueRule } from 'infocheck';

// These need objects that only another API can make. They are declared so that a report shows the gap.
for (const object of ['gl-context', 'gl-texture', 'accelerator', 'svm-pointer']) {
  eachDevice(`opencl/${object}`, () => {
    for (const query of queriesOf(object))
      check(`value/${query.name}`, valueRule(query), () => unsupported(String(query.unaskable)));
  });
}
