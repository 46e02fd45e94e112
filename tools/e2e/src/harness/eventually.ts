import { until } from "@kubelet-ts/dev/cluster";

/**
 * Repeats an assertion until it holds. `expect.poll` looks up the test that is running, and so fails at random among
 * tests that run side by side.
 */
export async function eventually(assert: () => unknown, options?: Parameters<typeof until>[2]): Promise<void> {
  const holds = async (): Promise<true> => {
    await assert();
    return true;
  };
  await until("an assertion to hold", holds, options);
}
