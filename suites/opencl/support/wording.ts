export const inBytes = (count: number | string): string => (count === 1 ? '1 byte' : `${count} bytes`);
