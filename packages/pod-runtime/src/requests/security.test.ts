import { NamespaceMode, SecurityProfile_ProfileType as ProfileType } from "@kubelet-ts/cri-client/api";
import type { Container, PodSpec } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { containerSecurity, sandboxSecurity, type SecuritySources } from "./security.ts";

const kernel = { cgroupVersion: 2, limitsSwap: true, selinux: true, thermalThrottlePaths: [] } as const;
const image = (user: { uid?: bigint; username?: string } = {}) => ({
  kind: "ready" as const,
  imageRef: "",
  username: "",
  ...user,
});

function security(
  ofPod: PodSpec["securityContext"],
  own: Container["securityContext"],
  sources: Partial<SecuritySources> = {},
) {
  const container = makeContainer("main", { securityContext: own });
  const pod = makePod("p", { securityContext: ofPod, containers: [container] });
  return containerSecurity(pod, container, {
    image: image(),
    seccompDefault: false,
    seccompDir: "/seccomp",
    kernel,
    ...sources,
  });
}

test("a container's settings win over its pod's", () => {
  const ofPod = { runAsUser: 1, runAsGroup: 2, fsGroup: 3, supplementalGroups: [4], seLinuxOptions: { level: "s0" } };
  expect(security(ofPod, { runAsUser: 5, seLinuxOptions: { type: "spc_t" } })).toMatchObject({
    runAsUser: { value: 5n },
    runAsGroup: { value: 2n },
    supplementalGroups: [3n, 4n],
    selinuxOptions: { type: "spc_t" },
  });
});

test.each([
  [{ runAsUser: 0 }, { uid: 1n }, "breaks non-root policy"],
  [{}, {}, "image will run as root"],
  [{}, { uid: 0n }, "image will run as root"],
  [{}, { username: "app" }, "non-numeric user (app)"],
])("runAsNonRoot refuses %j", (own, user, message) => {
  expect(() => security({ runAsNonRoot: true }, own, { image: image(user) })).toThrow(message);
});

test("profiles reach the runtime", () => {
  const localhost = { type: "Localhost", localhostProfile: "mine" };
  expect(security({ seccompProfile: localhost, appArmorProfile: localhost }, {})).toMatchObject({
    seccomp: { profileType: ProfileType.Localhost, localhostRef: "/seccomp/mine" },
    apparmor: { profileType: ProfileType.Localhost, localhostRef: "mine" },
    apparmorProfile: "localhost/mine",
  });
  expect(security({}, {}).seccomp).toEqual({ profileType: ProfileType.Unconfined });
  expect(security({}, {}, { seccompDefault: true }).seccomp).toEqual({ profileType: ProfileType.RuntimeDefault });
});

test("only an unmasked procMount lifts the masks", () => {
  expect(security({}, {}).maskedPaths).toContain("/proc/kcore");
  expect(security({}, { procMount: "Unmasked" })).toMatchObject({ maskedPaths: [], readonlyPaths: [] });
});

test("a sandbox is privileged if any container is, and shares the namespaces that the pod asks for", () => {
  const initContainers = [makeContainer("init", { securityContext: { privileged: true } })];
  expect(
    sandboxSecurity(makePod("p", { initContainers, hostIPC: true, shareProcessNamespace: true }), {}),
  ).toMatchObject({
    privileged: true,
    namespaceOptions: { network: NamespaceMode.POD, ipc: NamespaceMode.NODE, pid: NamespaceMode.POD },
  });
});

test("the groups of a pod's volumes come after its own, and not twice", () => {
  const { supplementalGroups } = security({ fsGroup: 1, supplementalGroups: [2] }, {}, { volumeGroups: [2, 3] });
  expect(supplementalGroups).toEqual([1n, 2n, 3n]);
  expect(sandboxSecurity(makePod(), { volumeGroups: [3] }).supplementalGroups).toEqual([3n]);
});

test.each([
  [{}, NamespaceMode.TARGET, "id"],
  [{ shareProcessNamespace: true }, NamespaceMode.POD, undefined],
  [{ hostPID: true }, NamespaceMode.NODE, undefined],
])("a target counts only where each container has its own processes: %j", (spec, pid, targetId) => {
  const sources = { image: image(), seccompDefault: false, seccompDir: "/seccomp", kernel, targetId: "id" };
  const { namespaceOptions } = containerSecurity(makePod("p", spec), makeContainer(), sources);
  expect([namespaceOptions?.pid, namespaceOptions?.targetId]).toEqual([pid, targetId]);
});
