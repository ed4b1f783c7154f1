/** Observes a call that is not an info query. */
import { answerType, statusName } from '../catalogue/c-types.ts';
import { decode } from '../catalogue/decode.ts';
import { signatureOf } from '../functions.ts';
import { isRoot, type CallStep, type Evidence } from '../recipe.ts';
import { UserError } from '../../errors.ts';
import type { Citation } from '../../report/model.ts';
import { cString } from './c-text.ts';
import type { CallWriter } from './calls.ts';
import { textOf } from './kernels.ts';
import { words, type Reading } from './reading.ts';
import { watch } from './watch.ts';

/** For a function that the driver, or the OpenCL library itself, does not have. */
export function existence(step: Evidence, calls: CallWriter): Reading {
  const { listing } = calls;
  const exported = listing.isWindows
    ? `(void *)GetProcAddress(GetModuleHandleA("OpenCL.dll"), ${cString(step.call)})`
    : `dlsym(dlopen(NULL, RTLD_LAZY), ${cString(step.call)})`;
  const isExport = !step.direct && signatureOf(step.call, step.prototype).origin === 'core';
  const name = isExport
    ? listing.declare('void *', 'address', exported)
    : calls.lookUp(step, { mustExist: false });
  return {
    what: `The address of ${step.call}`,
    expression: isExport ? name : `(void *)${name}`,
    type: listing.typeNamed('pointer'),
    due: { holds: `${name} != NULL`, words: words('not NULL') },
  };
}

export class ObservedCall {
  private readonly status?: string;
  private readonly clock: string[] = [];
  private isRequired = false;

  constructor(
    private readonly key: string,
    private readonly step: Evidence & CallStep,
    private readonly calls: CallWriter,
    limit?: Reading,
  ) {
    if (limit) calls.args.limits.set(key, limit);

    const readClock = (name: string): void => {
      if (step.timed) this.clock.push(calls.listing.declare('cl_ulong', name, 'now()'));
    };
    this.status = calls.observe(key, step, () => {
      if (step.death) watch(calls.listing, step.call, step.death);
      readClock('time_before');
    });
    readClock('time_after');
  }

  /** For when something else needs what the call made. */
  require(): void {
    if (!this.isRequired) this.calls.require(this.key, this.step, this.status);
    this.isRequired = true;
  }

  read({ call = '', facet }: Citation): Reading {
    const { step, key, calls } = this;
    const { listing } = calls;
    if (facet !== 'value') {
      const { origin } = signatureOf(step.call, step.prototype);
      const type = listing.typeNamed(origin === 'libc' ? 'cl_int' : 'cl_status');
      const named = step.call === 'clCreateKernel' ? ` for ${textOf(step.args[1])}` : '';
      const status = { what: `The status of ${step.call}${named}`, expression: this.status ?? '0', type };
      if (facet !== 'survival') return { ...status, recorded: statusName(step.status ?? 0) };
      return { ...status, isPrinted: true, due: { holds: '1', words: words('it returns') } };
    }
    if (call === 'returned') {
      // A NULL may be just what is expected of a call that gives no status.
      if (this.status && !step.status) this.require();
      return {
        what: `The result of ${step.call}`,
        expression: calls.args.reference({ ref: key }),
        type: listing.typeNamed('pointer'),
        recorded: step.returned === key ? undefined : (step.returned ?? null),
      };
    }
    this.require();
    const time = this.clock[['clock-before', 'clock-after'].indexOf(call)];
    if (time) {
      const what = `The host's clock ${call.replace('clock-', '')} ${step.call}`;
      return { what, expression: time, type: listing.typeNamed('cl_ulong') };
    }
    const index = Number(call.replace('output-', ''));
    const output = calls.args.outputs.get(key)?.[index];
    if (!output) throw new UserError(`the report cites an output that ${step.call} does not have`);
    const type = answerType(output.type, listing.abi);
    const { bytes = '', symbols } = step.outputs?.[index] ?? {};
    return {
      what: `What ${step.call} stored in ${output.name}`,
      expression: output.name,
      type: type.element,
      ...(output.isArray && {
        count: String(output.length),
        isSingle: !type.isArray,
      }),
      // A call names the objects that it is the first to give, so such a name would match any answer.
      recorded: Object.values(symbols ?? {}).every(isRoot) ? decode(bytes, type, symbols) : undefined,
      recordedBytes: symbols ? undefined : Buffer.from(bytes, 'hex'),
    };
  }
}
