import { formatDuration, formatTime, withTimeout } from "@kubelet-ts/base";
import type { FoundCredentials, Login } from "./credentials.ts";
import { failure, ok, skipped, warning, type Note } from "./finding.ts";
import { ANSWER_TIMEOUT_MS, type Context } from "./options.ts";

const NOTICEABLE_MS = 5000;
/** Beyond this, tokens and certificates are renewed at the wrong time, and deadlines and events mislead. */
const HARMFUL_MS = 60_000;
const FIX = "Set the clock, and keep it set with NTP (timedatectl set-ntp true).";

/**
 * How far this clock is ahead at the least. A wrong clock is a reason for TLS to fail, so the server is not verified,
 * and for that it is sent no credentials.
 */
async function measureLead({ connectApi, clock, signal }: Context, { connection }: Login): Promise<number | undefined> {
  const transport = connectApi({ ...connection, insecure: true, credentials: async () => ({}) });
  try {
    const askedAtMs = clock.nowMs();
    const { dateMs } = await withTimeout(clock, ANSWER_TIMEOUT_MS, signal, (timed) =>
      transport.send({ method: "GET", path: "/version" }, timed),
    );
    // The server's time is cut to the second, and was read at some moment of the exchange.
    return dateMs && Math.max(0, askedAtMs - dateMs - 1000) + Math.min(0, clock.nowMs() - dateMs);
  } catch {
    return undefined;
  } finally {
    transport.close();
  }
}

/** With no server to ask, a clock that has gone back still shows against what a kubelet wrote. */
async function compareWithFiles({ layout, host, clock }: Context): Promise<Note> {
  const writtenAtMs = (await host.files.stat(layout.podsDir))?.mtimeMs ?? 0;
  if (writtenAtMs - clock.nowMs() <= HARMFUL_MS) return skipped("There is no API server to compare it with");
  const times = `The clock says ${formatTime(clock.nowMs())}, but ${layout.podsDir} was written at ${formatTime(writtenAtMs)}`;
  return warning(times, FIX);
}

export async function checkClock(context: Context, { own, usable }: FoundCredentials): Promise<readonly Note[]> {
  const login = own && "connection" in own ? own : usable;
  const leadMs = login && (await measureLead(context, login));
  if (leadMs === undefined) return [await compareWithFiles(context)];
  const gapMs = Math.round(Math.abs(leadMs) / 1000) * 1000;
  if (gapMs < NOTICEABLE_MS) return [ok("It agrees with the API server's")];
  const message = `The clock is ${formatDuration(gapMs)} ${leadMs > 0 ? "ahead of" : "behind"} the API server's`;
  return [(gapMs < HARMFUL_MS ? warning : failure)(message, FIX)];
}
