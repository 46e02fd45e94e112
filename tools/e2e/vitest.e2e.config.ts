import { slowness } from "../dev/src/until.ts";
import { defineConfig } from "vitest/config";

// `./dev e2e` runs this inside the cluster once for each folder of tests, whose name it passes as the mode.
export default defineConfig(({ mode: phase }) => ({
  ssr: { resolve: { conditions: ["@kubelet-ts/source", "node"] } },
  test: {
    include: [`src/${phase}/**/*.e2e.ts`],
    globalSetup: `src/harness/${phase === "contracts" ? "without" : "with"}-kubelet.ts`,
    // Only scenarios run side by side. They mostly wait, so there are more of them than cores.
    sequence: { concurrent: phase === "scenarios" },
    maxWorkers: phase === "scenarios" && slowness === 1 ? 3 : 1,
    maxConcurrency: slowness === 1 ? 8 : 4,
    isolate: false,
    testTimeout: 360_000 * slowness,
    hookTimeout: 240_000 * slowness,
  },
}));
