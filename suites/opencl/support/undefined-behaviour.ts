import { advise, warn, type Citable } from 'infocheck';

/** For a call whose outcome the specification leaves open: whatever goes wrong, even a crash, is a warning. */
export async function leftOpen(judge: () => Promise<unknown>): Promise<void> {
  try {
    await advise(judge);
  } catch (error) {
    const verdict = error as Error & Citable & { status?: string };
    if (verdict.status === 'CRASH' || verdict.status === 'TIMEOUT') warn(verdict.message, verdict);
    throw error;
  }
}
