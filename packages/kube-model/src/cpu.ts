const SHARES_PER_CPU = 1024n;
const MIN_SHARES = 2n;
const MAX_SHARES = 262_144n;
const MIN_QUOTA_MICROS = 1000n;

/** The CFS weight of a CPU request, within what the kernel accepts. */
export function cpuShares(millicores: bigint): bigint {
  const shares = (millicores * SHARES_PER_CPU) / 1000n;
  return shares < MIN_SHARES ? MIN_SHARES : shares > MAX_SHARES ? MAX_SHARES : shares;
}

/** The CFS quota of a CPU limit. Zero means no limit. */
export function cpuQuotaMicros(millicores: bigint, periodMicros: bigint): bigint {
  if (millicores === 0n) return 0n;
  const quota = (millicores * periodMicros) / 1000n;
  return quota < MIN_QUOTA_MICROS ? MIN_QUOTA_MICROS : quota;
}
