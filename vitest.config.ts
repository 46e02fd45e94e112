import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Shared by every package. Workspace imports resolve to source, so tests need no build.
export default defineConfig({
  ssr: { resolve: { conditions: ["@kubelet-ts/source", "node"] } },
  test: {
    include: ["**/src/**/*.test.ts"],
    setupFiles: [fileURLToPath(new URL("vitest.setup.ts", import.meta.url))],
    pool: "threads",
    isolate: false,
    testTimeout: 60_000,
  },
});
