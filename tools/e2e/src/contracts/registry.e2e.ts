import { facts } from "@kubelet-ts/dev/cluster";
import { expect, test } from "vitest";

test("the private registry admits only its own user", async () => {
  const { host, username, password } = facts.privateRegistry;
  async function statusAs(credentials: string): Promise<number> {
    const headers = { authorization: `Basic ${btoa(credentials)}` };
    return (await fetch(`http://${host}/v2/private/busybox/tags/list`, { headers })).status;
  }
  expect(await statusAs(`${username}:wrong`)).toBe(401);
  expect(await statusAs(`${username}:${password}`)).toBe(200);
});
