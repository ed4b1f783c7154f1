/** What each kind of check does, and what it costs an application when it fails. A rule may say more itself. */

interface CheckKind {
  /** Matched against a result's id. */
  ids: RegExp;
  method: string;
  impact: string;
}

const CHECK_KINDS: CheckKind[] = [
  {
    ids: /\/protocol[/-]/,
    method:
      'It asks with no buffer, with buffers of the exact, a larger and a smaller size, and with and without a size pointer. Guard bytes surround each buffer.',
    impact:
      'An application or a language binding that asks for the size and then for the answer gets a cut or stale answer, an unexpected error, or damaged memory.',
  },
  {
    ids: /\/(unadvertised|absent)\//,
    method: 'It uses a feature that the device says it lacks, and looks at the result.',
    impact:
      'An application that tries the feature in order to fall back on an error goes on with an object that cannot work, or dies.',
  },
  {
    ids: /\/(exceeded|far-exceeded|misaligned)$|\/(past|limit)\//,
    method: 'It goes just past a limit that the device reports, and looks at the status.',
    impact:
      'An application that is over the limit gets no error that says so, and fails later or on another driver.',
  },
  {
    ids: /\/(error|throws)\//,
    method: 'It makes an invalid call, and looks at the error.',
    impact:
      "An application's mistake goes unnoticed, or is reported as another one, so its error handling takes the wrong path.",
  },
  {
    ids: /\/(create|made)\//,
    method: 'It makes an object in one of the ways that the specification allows.',
    impact:
      'An application that makes the object in this way fails on this driver, although it works on others.',
  },
  {
    ids: /\/compiler\//,
    method: "It builds a program, and compares what the compiler does with the device's answers.",
    impact:
      'The host and its kernels disagree about what the device has, so a kernel fails to build or takes the wrong branch.',
  },
  {
    ids: /\/claim\//,
    method: 'It tries what the device claims, and looks at the result.',
    impact: 'An application that plans its work by this answer gets an error or a wrong result at run time.',
  },
  {
    ids: /\/(profiling|timer)\//,
    method: 'It runs commands or reads the timers, and compares the times.',
    impact: 'Profilers and schedulers measure durations that are wrong or negative.',
  },
  {
    ids: /\/functions\//,
    method: "It asks the driver for the address of each of the extension's functions.",
    impact: 'An application that finds the extension listed calls a NULL pointer.',
  },
  {
    ids: /\/(dependency|needs|listed|agrees|at-most|at-least|relation|common|aspect|spirv)\//,
    method: "It compares several of the driver's answers with each other.",
    impact:
      'An application that reads one of the answers and relies on what follows from it uses something that the device lacks, or misses something that it has.',
  },
  {
    ids: /^sycl\/\w+\/opencl\//,
    method: 'It compares the answer with what the same device says to OpenCL.',
    impact: 'A SYCL application is told something else than the device can do.',
  },
  {
    ids: /^sycl\/\w+\/type\//,
    method: 'It compares the declared types with the specified ones, at compile time.',
    impact:
      'A portable application that uses the descriptor does not compile, or converts its value wrongly.',
  },
  {
    ids: /^\w+\/(device|platform)\/value\//,
    method:
      "It asks the query, and holds the answer to its type's size and form, and to the limits that apply.",
    impact:
      'Applications choose devices, code paths and sizes by this answer. A wrong size also leaves part of their variable unset, or overwrites its neighbour.',
  },
  {
    ids: /\/value\//,
    method:
      'It makes objects in several ways, asks the query of each, and compares the answer with how the object was made and used.',
    impact: 'A library that is handed the object, and asks about it, acts on a wrong answer.',
  },
  {
    ids: /^(opencl|sycl)\//,
    method: 'It makes the calls that the rule speaks of, and compares the answers with the rule.',
    impact: 'An application that relies on the rule acts on a wrong answer.',
  },
];

export function kindOfCheck(id: string): Omit<CheckKind, 'ids'> | undefined {
  return CHECK_KINDS.find(({ ids }) => ids.test(id));
}
