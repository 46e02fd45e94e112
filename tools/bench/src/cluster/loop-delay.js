// Preloaded into our agent. One SIGUSR2 starts to sample its event loop, and the next prints the 99th percentile.
// It is JavaScript, because loading the type stripper would add to the memory that is measured.
import { monitorEventLoopDelay } from "node:perf_hooks";

const RESOLUTION_MS = 10;
const delays = monitorEventLoopDelay({ resolution: RESOLUTION_MS });

process.on("SIGUSR2", () => {
  if (delays.enable()) return;
  delays.disable();
  console.error(`event loop delay: ${delays.percentile(99) / 1e6 - RESOLUTION_MS}`);
});
