import { mkdirSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import type { V1Container, V1PodSpec, V1SecurityContext } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  core,
  folderOf,
  isFinished,
  outputsOf,
  pushImage,
  readIfPresent,
  readNode,
  runtimeCan,
  statusOf,
  test,
  uidOf,
  waitingMessages,
} from "../harness/index.ts";

function secured(name: string, script: string, securityContext?: V1SecurityContext, image?: string): V1Container {
  return container(script, { name, securityContext, ...(image && { image }) });
}

const statusField = (name: string): string => `awk '/^${name}:/ {print $2}' /proc/self/status`;
const ids = "echo $(id -u) $(id -g) / $(id -G | xargs -n1 | sort -n)";

/** Its user `app` is 1000, and a member of the group 50. */
const accounts = {
  "/etc/passwd": "root:x:0:0::/root:/bin/sh\napp:x:1000:1000::/:/bin/sh\n",
  "/etc/group": "root:x:0:\napp:x:1000:\nstaff:x:50:app\n",
};

test("a container's user and group win over the pod's, which win over the image's", async ({ ns }) => {
  const image = `${ns.name}:named`;
  await pushImage(image, { files: accounts, config: { User: "app" } });
  const securityContext = { runAsUser: 1, runAsGroup: 2, fsGroup: 3, supplementalGroups: [4, 5] };
  const containers = [secured("pod", ids, {}, image), secured("own", ids, { runAsUser: 6, runAsGroup: 7 })];
  const outputs = await Promise.all([
    outputsOf(ns, "set", { securityContext, containers }),
    outputsOf(ns, "unset", { containers: [secured("image", ids, {}, image)] }),
  ]);
  expect(outputs).toEqual([{ pod: "1 2 / 2 3 4 5", own: "6 7 / 3 4 5 7" }, { image: "1000 1000 / 50 1000" }]);
});

test("supplementalGroupsPolicy Strict leaves out the image's groups, or fails where it cannot", async ({ ns }) => {
  const image = `${ns.name}:1`;
  await pushImage(image, { files: accounts });
  const spec = (supplementalGroupsPolicy: string): Partial<V1PodSpec> => ({
    securityContext: { runAsUser: 1000, runAsGroup: 1000, supplementalGroups: [7], supplementalGroupsPolicy },
    containers: [secured("main", ids, {}, image)],
  });
  expect(await outputsOf(ns, "merge", spec("Merge"))).toEqual({ main: "1000 1000 / 7 50 1000" });

  if ((await readNode()).status?.features?.supplementalGroupsPolicy) {
    expect(await outputsOf(ns, "strict", spec("Strict"))).toEqual({ main: "1000 1000 / 7 1000" });
    expect(statusOf(ns.get("strict"))?.user).toEqual({
      linux: { uid: 1000, gid: 1000, supplementalGroups: [7, 1000] },
    });
  } else {
    await ns.create("strict", spec("Strict"));
    expect((await ns.wait("strict", isFinished)).status?.reason).toBe("SupplementalGroupsPolicyNotSupported");
  }
});

test("runAsNonRoot refuses root and a user that is only a name, and accepts a number", async ({ ns }) => {
  const [named, numbered] = [`${ns.name}:named`, `${ns.name}:numbered`];
  await pushImage(named, { files: accounts, config: { User: "app" } });
  await pushImage(numbered, { config: { User: "1000" } });
  const containers = [
    secured("image", "true"),
    secured("zero", "true", { runAsUser: 0 }),
    secured("named", "true", {}, named),
    secured("numbered", "true", {}, numbered),
    secured("exempt", "true", { runAsNonRoot: false }),
  ];
  const pod = await ns.create("p", { restartPolicy: "Never", securityContext: { runAsNonRoot: true }, containers });
  const where = (name: string): string => `(pod: "p_${ns.name}(${uidOf(pod)})", container: ${name})`;
  expect(await waitingMessages(ns, "p", "CreateContainerConfigError", ["image", "zero", "named"])).toEqual({
    image: `container has runAsNonRoot and image will run as root ${where("image")}`,
    zero: `container's runAsUser breaks non-root policy ${where("zero")}`,
    named: `container has runAsNonRoot and image has non-numeric user (app), cannot verify user is non-root ${where("named")}`,
  });
  for (const name of ["numbered", "exempt"]) {
    await ns.wait("p", (version) => statusOf(version, name)?.state?.terminated?.exitCode === 0);
  }
});

test("capabilities, privileges, a read-only root and masked paths are as the container asks", async ({ ns }) => {
  const procMounts = "awk '$2 ~ /^.proc.(keys|sys)$/ {print $2, substr($4, 1, 2)}' /proc/mounts | sort";
  const containers = [
    secured("usual", `${statusField("CapEff")}; ${statusField("NoNewPrivs")}; touch /f; ${procMounts}`),
    secured("capable", statusField("CapEff"), { capabilities: { drop: ["ALL"], add: ["NET_ADMIN", "CHOWN"] } }),
    secured("confined", `${statusField("NoNewPrivs")}; touch /f 2>&1`, {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
    }),
    secured("privileged", `mount -t tmpfs none /tmp && echo mounted; ${procMounts}`, { privileged: true }),
  ];
  expect(await outputsOf(ns, "p", { containers })).toEqual({
    usual: "00000000a80425fb\n0\n/proc/keys rw\n/proc/sys ro",
    capable: "0000000000001001",
    confined: "1\ntouch: /f: Read-only file system",
    privileged: "mounted",
  });
});

test("a seccomp profile is the runtime's, none, or a file of the node, and a missing file fails", async ({ ns }) => {
  const profile = {
    defaultAction: "SCMP_ACT_ALLOW",
    syscalls: [{ names: ["mkdir", "mkdirat"], action: "SCMP_ACT_ERRNO" }],
  };
  mkdirSync(`/var/lib/kubelet/seccomp/${ns.name}`, { recursive: true });
  writeFileSync(`/var/lib/kubelet/seccomp/${ns.name}/no-mkdir.json`, JSON.stringify(profile));
  const local = (file: string): V1SecurityContext => ({
    seccompProfile: { type: "Localhost", localhostProfile: `${ns.name}/${file}` },
  });
  const script = `${statusField("Seccomp")}; mkdir /tmp/d 2>/dev/null || echo refused`;

  await ns.create("missing", { containers: [secured("main", "true", local("absent.json"))] });
  const containers = [
    secured("pod", script),
    secured("unconfined", script, { seccompProfile: { type: "Unconfined" } }),
    secured("local", script, local("no-mkdir.json")),
  ];
  const outputs = await Promise.all([
    outputsOf(ns, "p", { securityContext: { seccompProfile: { type: "RuntimeDefault" } }, containers }),
    outputsOf(ns, "unset", { containers: [secured("main", script)] }),
  ]);
  expect(outputs).toEqual([{ pod: "2", unconfined: "0", local: "2\nrefused" }, { main: "0" }]);
  const { main } = await waitingMessages(ns, "missing", "CreateContainerError", ["main"]);
  expect(main).toContain(`/var/lib/kubelet/seccomp/${ns.name}/absent.json`);
});

test("an AppArmor profile that the node cannot apply keeps the pod from running", async ({ ns }) => {
  const securityContext = { appArmorProfile: { type: "Localhost", localhostProfile: "not-loaded" } };
  await ns.create("p", { securityContext });
  if (readIfPresent("/sys/module/apparmor/parameters/enabled").startsWith("Y")) {
    expect((await waitingMessages(ns, "p", "CreateContainerError", ["main"])).main).toContain("not-loaded");
  } else {
    expect((await ns.wait("p", isFinished)).status).toMatchObject({ phase: "Failed", reason: "AppArmor" });
  }
  const unconfined = secured("main", "echo ran", { appArmorProfile: { type: "Unconfined" } });
  expect(await outputsOf(ns, "unconfined", { containers: [unconfined] })).toEqual({ main: "ran" });
});

test("SELinux options never keep a pod from running", async ({ ns }) => {
  const securityContext = { seLinuxOptions: { level: "s0:c1,c2" }, seLinuxChangePolicy: "Recursive" };
  const containers = [secured("main", "echo ran", { seLinuxOptions: { level: "s0:c3,c4" } })];
  expect(await outputsOf(ns, "p", { securityContext, containers })).toEqual({ main: "ran" });
});

test("safe sysctls are set in the pod, whether written with dots or slashes", async ({ ns }) => {
  const sysctls = [
    { name: "kernel.shm_rmid_forced", value: "1" },
    { name: "net/ipv4/ip_local_port_range", value: "2000 3000" },
  ];
  const containers = [container("cd /proc/sys; cat kernel/shm_rmid_forced net/ipv4/ip_local_port_range")];
  expect(await outputsOf(ns, "p", { securityContext: { sysctls }, containers })).toEqual({ main: "1\n2000\t3000" });
});

test("process and IPC namespaces are the container's, the pod's or the node's", async ({ ns }) => {
  const script = "readlink /proc/self/ns/pid; readlink /proc/self/ns/ipc";
  const node = `${readlinkSync("/proc/self/ns/pid")}\n${readlinkSync("/proc/self/ns/ipc")}`;
  const pair = (text: string): V1Container[] => [secured("a", text), secured("b", text)];
  const [usual, shared, host] = await Promise.all([
    outputsOf(ns, "usual", { containers: pair("readlink /proc/self/ns/ipc; echo $$$$") }),
    outputsOf(ns, "shared", { shareProcessNamespace: true, containers: pair(script) }),
    outputsOf(ns, "host", { hostPID: true, hostIPC: true, containers: [container(script)] }),
  ]);
  expect(usual["a"]).toMatch(/^ipc:\S+\n1$/);
  expect(usual["b"]).toBe(usual["a"]);
  expect(shared["b"]).toBe(shared["a"]);
  for (const namespace of node.split("\n")) expect(`${usual["a"]} ${shared["a"]}`).not.toContain(namespace);
  expect(host).toEqual({ main: node });
});

test("a user namespace has ids of its own, mapped volumes and on request an unmasked /proc", async ({ ns }) => {
  if (!(await runtimeCan("userNamespaces"))) {
    await ns.create("p", { hostUsers: false });
    await ns.event("p", "FailedCreatePodSandBox", /user namespaces/);
    return;
  }
  await core.createNamespacedSecret({ namespace: ns.name, body: { metadata: { name: "s" }, stringData: { k: "v" } } });
  const volumes = [
    { name: "scratch", emptyDir: {} },
    { name: "secret", secret: { secretName: "s", defaultMode: 0o400 } },
  ];
  const volumeMounts = volumes.map(({ name }) => ({ name, mountPath: `/${name}` }));
  const pod = await ns.start("p", {
    hostUsers: false,
    securityContext: { runAsUser: 1000, fsGroup: 2000 },
    containers: [container(undefined, { volumeMounts, securityContext: { procMount: "Unmasked" } })],
    volumes,
  });
  const script = "cp /secret/k /scratch/f; stat -Lc %u:%g /secret/k /scratch/f; grep -c ' /proc/' /proc/mounts; true";
  expect(await ns.sh("p", script)).toBe("0:2000\n1000:2000\n0");
  expect(statSync(`${folderOf(pod)}/volumes/kubernetes.io~empty-dir/scratch/f`)).toMatchObject({
    uid: 1000,
    gid: 2000,
  });

  const printMap = "xargs </proc/self/uid_map";
  const { main: other } = await outputsOf(ns, "other", { hostUsers: false, containers: [container(printMap)] });
  const own = await ns.sh("p", printMap);
  for (const map of [own, other]) expect(map).toMatch(/^0 [1-9]\d{4,} 65536$/);
  expect(other).not.toBe(own);
});
