/** What a report knows of a call that did not return. */
import type { DeviceRecord, Result } from '../model.ts';

export interface DeathNote {
  /** Such as `SIGSEGV` or `exit status 2`. */
  detail: string;
  /** The last that the driver printed, such as a failed assertion. */
  lastWords?: string;
  /** Such as `pocl_get_info in libpocl.so.2`. */
  place?: string;
}

const textOf = (field: unknown): string | undefined =>
  typeof field === 'string' && field ? field : undefined;

/** No schema holds evidence to a shape, so each field is looked at before it is used. */
export function deathBehind({ citations }: Result, record: DeviceRecord | undefined): DeathNote | undefined {
  const step = citations?.find(({ facet }) => facet === 'survival')?.step;
  const { death } = ((record && step && record.evidence[step]) || {}) as {
    death?: { detail?: unknown; lastWords?: unknown; place?: { library?: unknown; symbol?: unknown } };
  };
  const detail = textOf(death?.detail);
  const place = [death?.place?.symbol, death?.place?.library]
    .flatMap((one) => textOf(one) ?? [])
    .join(' in ');
  return detail ? { detail, lastWords: textOf(death?.lastWords), place: textOf(place) } : undefined;
}
