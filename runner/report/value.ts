/** A decoded answer. An integer above 2^53 - 1 is a decimal string. */
export type Value = null | boolean | number | string | Value[] | { [field: string]: Value };
