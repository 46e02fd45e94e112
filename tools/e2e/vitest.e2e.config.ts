import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

type Options = TestProjectInlineConfiguration["test"];

function phase(name: string, setUp: string, options: Options): TestProjectInlineConfiguration {
  return {
    ssr: { resolve: { conditions: ["@kubelet-ts/source", "node"] } },
    test: {
      name,
      include: [`src/${name}/**/*.e2e.ts`],
      globalSetup: `src/harness/${setUp}.ts`,
      isolate: false,
      testTimeout: 360_000,
      hookTimeout: 240_000,
      ...options,
    },
  };
}

// `./dev e2e` runs these one after another, inside the cluster.
export default defineConfig({
  test: {
    projects: [
      phase("contracts", "without-kubelet", { fileParallelism: false }),
      phase("scenarios", "with-kubelet", { maxWorkers: 3, maxConcurrency: 8, sequence: { concurrent: true } }),
      phase("disruptions", "with-kubelet", { fileParallelism: false }),
    ],
  },
});
