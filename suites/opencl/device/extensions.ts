// RUN: %{run} %s
// A listed extension keeps the promises of its text. Its macro and its queries are checked with the others.
import { check, eachDevice, fail, forEvery, text, unsupported } from 'infocheck';
import { extensionsWith, listedByEither } from './support/extensions.ts';
import { checkImplications, type Implication } from './support/implications.ts';

const LOOK_UP = 'clGetExtensionFunctionAddressForPlatform';

eachDevice('opencl/device/dependency', (device) => {
  const rows = extensionsWith(device, 'needs').map(
    ({ name, link = name, needs = [], needsAdvisory, covers = [] }): Implication => [
      name,
      needs,
      covers.join(' '),
      { spec: link, advisory: needsAdvisory, reading: listedByEither },
    ],
  );
  const impact = 'An application that finds the extension goes on to use what it builds on.';
  checkImplications(device, { impact }, rows);
});

eachDevice('opencl/device/functions', (device) => {
  for (const { name, link = name, functions = {} } of extensionsWith(device, 'functions')) {
    const groups = Object.entries(functions);
    const rule = {
      rule: `Where ${name} is listed, the platform has its functions: ${Object.values(functions).flat().join(', ')}.`,
      spec: link,
      when: `${listedByEither(name)} && platform-opencl-1.2+`,
      titles: { 'wrong-value': `${name} is listed, but functions of it are missing` },
      impact: 'An application that trusts the list of extensions calls a NULL pointer.',
    };
    check(name, rule, async () => {
      const due = groups.flatMap(([when, names]) => (device.has(when) ? names : []));
      if (due.length === 0) unsupported('this revision of it promises no function');
      return forEvery(due, async (wanted) => {
        const { returned } = await device.call(LOOK_UP, [device.platformHandle, text(wanted)]).result();
        if (returned.value !== null) return;
        const list = device.has(name)
          ? device.reported('CL_DEVICE_EXTENSIONS').expecting({ excludes: [name] })
          : await device.evidenceOf(device.platformHandle, 'CL_PLATFORM_EXTENSIONS');
        fail(
          `${name} is listed, but ${LOOK_UP} does not find ${wanted}`,
          returned.expecting({ noneOf: [null] }),
          list,
        );
      });
    });
  }
});
