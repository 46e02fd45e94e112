import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { adviseOnWait } from "./advice.ts";

function advise(reason: string, message: string, image = "app:1") {
  const pod = makePod("p", { containers: [makeContainer("main", { image })] });
  return adviseOnWait(pod, { reason, message, container: "main" });
}

const TOKEN = 'failed to authorize: failed to fetch anonymous token: Get "https://auth.test/token"';

test.each([
  ["authorizer:1", "docker.io/library/authorizer:1: not found", "The registry has no image"],
  ["app:403", "docker.io/library/app:403: not found", "The registry has no image"],
  ["certificate-bot:1", "unexpected EOF", "Cannot pull"],
  ["app:1", `${TOKEN}: dial tcp 192.0.2.1:443: i/o timeout`, "Cannot pull"],
  ["app:1", `${TOKEN}: net/http: TLS handshake timeout`, "Cannot pull"],
  ["app:1", `${TOKEN}: x509: certificate signed by unknown authority`, "Cannot trust"],
  ["app:1", `${TOKEN}: 429 Too Many Requests`, "rate limit"],
  ["app:1", `${TOKEN}: 401 Unauthorized`, "The registry refuses"],
  ["app:1", "pull access denied, repository does not exist: authorization failed", "The registry refuses"],
])("the pull of %s that ends in `%s` is put down to its cause", (image, cause, summary) => {
  const error = `failed to resolve reference "docker.io/library/${image}": ${cause}`;
  expect(advise("ErrImagePull", error, image).summary).toContain(summary);
  const backOff = `Back-off pulling image "${image}": ErrImagePull: ${error}`;
  expect(advise("ImagePullBackOff", backOff, image).summary).toContain(summary);
});

test.each(["FailedPrepareDynamicResources", "PreStartHookError"])("%s is a failure, whatever it says", (reason) => {
  const { isRoutine = false, fix } = advise(reason, "the device is being reset");
  expect({ isRoutine, fix }).toEqual({ isRoutine: false, fix: expect.any(String) });
});

test.each([
  "AllocatingResources",
  "PredecessorRunning",
  "PreparingDynamicResources",
  "SourceNotSynced",
  "UnmountingVolumes",
  "WaitingForDevicePlugin",
  "WaitingForResources",
])("%s is no failure, and says what to do if it lasts", (reason) => {
  expect(advise(reason, "it waits")).toMatchObject({ isRoutine: true, fix: expect.stringMatching(/^If this lasts/) });
});
