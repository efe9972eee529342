/** Why a probe was given up. Its message is ours, so it may go into a report. */
export class ProbeFailure extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** The time and output that one probe has left. */
export interface Bounds {
  /** Aborts when the probe ends, however it ends. */
  signal: AbortSignal;
  /** Counts output against the bound. */
  spend(bytes: number): void;
  fail(reason: string, message: string): void;
  /** Adds work that must be done before the probe returns. */
  defer(cleanUp: () => Promise<void>): void;
}

const MOST_OUTPUT_MIB = 4;

/** Runs a probe, and throws a ProbeFailure as soon as it passes a bound. Its clean-up runs either way. */
export async function bounded<T>(seconds: number, probe: (bounds: Bounds) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  const cleanUps: (() => Promise<void>)[] = [];
  const fail = (reason: string, message: string): void => controller.abort(new ProbeFailure(reason, message));
  let spent = 0;
  const spend = (bytes: number): void => {
    spent += bytes;
    if (spent > MOST_OUTPUT_MIB * 2 ** 20) fail('OutputLimit', `sent more than the limit of ${MOST_OUTPUT_MIB} MiB`);
  };
  const timer = setTimeout(
    () => fail('TimedOut', `did not answer within the time limit of ${seconds} s`),
    seconds * 1000,
  );
  const stopped = new Promise<never>((_resolve, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  try {
    return await Promise.race([stopped, probe({ signal, spend, fail, defer: (cleanUp) => cleanUps.push(cleanUp) })]);
  } finally {
    clearTimeout(timer);
    controller.abort();
    await Promise.allSettled(cleanUps.map((cleanUp) => cleanUp()));
  }
}

/** Only the code of a system error is safe to show: its message may hold a path or an address with a secret in it. */
export function toFailure(error: unknown, otherwise: string): ProbeFailure {
  if (error instanceof ProbeFailure) return error;
  const { code, cause } = Object(error) as { code?: unknown; cause?: { code?: unknown } };
  const systemCode = [code, cause?.code].find((one): one is string => typeof one === 'string' && /^[A-Z_]+$/.test(one));
  if (systemCode) return new ProbeFailure('Unreachable', `could not be reached (${systemCode})`);
  if (typeof code === 'number' && code >= 300 && code < 600)
    return new ProbeFailure('Refused', `answered with HTTP status ${code}`);
  return new ProbeFailure('BadAnswer', otherwise);
}
