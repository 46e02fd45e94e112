import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import type { V1Container, V1Volume, V1VolumeMount } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  core,
  differs,
  folderOf,
  idle,
  nodeFolder,
  outputsOf,
  run,
  runtimeCan,
  statusOf,
  test,
  until,
  waitingMessages,
  waitsFor,
} from "../harness/index.ts";
import { createLocalVolume, localVolume } from "../storage/claims.ts";

/** Each volume at the folder of its name. */
const mountsOf = (volumes: V1Volume[]): V1VolumeMount[] => volumes.map(({ name }) => ({ name, mountPath: `/${name}` }));

test("every hostPath type accepts its own kind of file", async ({ ns, onTestFinished }) => {
  const folder = nodeFolder();
  writeFileSync(`${folder}/file`, "text");
  await run(["mknod", `${folder}/block`, "b", "240", "0"]);
  const server = createServer().listen(`${folder}/socket`);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const paths = {
    Directory: folder,
    File: `${folder}/file`,
    FileOrCreate: `${folder}/made`,
    Socket: `${folder}/socket`,
    CharDevice: "/dev/null",
    BlockDevice: `${folder}/block`,
  };
  const volumes = Object.entries(paths).map(([type, path]) => ({ name: type.toLowerCase(), hostPath: { type, path } }));
  const script = `stat -c %F ${volumes.map(({ name }) => name).join(" ")}`;
  const { main } = await outputsOf(ns, "p", {
    volumes,
    containers: [container(script, { volumeMounts: mountsOf(volumes) })],
  });
  expect(main?.split("\n")).toEqual([
    "directory",
    "regular file",
    "regular empty file",
    "socket",
    "character special file",
    "block special file",
  ]);
  expect(statSync(paths.FileOrCreate).mode & 0o777).toBe(0o644);
});

test("items, modes and optional sources shape ConfigMap, downward API and projected volumes", async ({ ns }) => {
  const namespace = ns.name;
  await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "c" }, data: { a: "A", b: "B" } } });
  await core.createNamespacedSecret({ namespace, body: { metadata: { name: "s" }, stringData: { s: "S" } } });
  const items = [
    { key: "a", path: "x/a" },
    { key: "b", path: "b", mode: 0o755 },
    { key: "absent", path: "absent" },
  ];
  const cpu = { path: "cpu", resourceFieldRef: { containerName: "main", resource: "requests.cpu", divisor: "1m" } };
  const note = { path: "note", mode: 0o400, fieldRef: { fieldPath: "metadata.annotations['note']" } };
  const sources = [
    { configMap: { name: "c", items: [{ key: "a", path: "a", mode: 0o600 }] } },
    { secret: { name: "s" } },
    { secret: { name: "absent", optional: true } },
    { downwardAPI: { items: [note] } },
  ];
  const volumes = [
    { name: "config", configMap: { name: "c", items, defaultMode: 0o440, optional: true } },
    { name: "down", downwardAPI: { items: [cpu, note], defaultMode: 0o444 } },
    { name: "mixed", projected: { sources, defaultMode: 0o640 } },
    { name: "none", configMap: { name: "absent", optional: true } },
  ];
  const script = "for f in config/*/* config/[!x]* down/* mixed/*; do echo $f $(stat -Lc %a $f; cat $f); done; ls none";
  const containers = [container(script, { volumeMounts: mountsOf(volumes), resources: { requests: { cpu: "5m" } } })];
  const { main } = await outputsOf(ns, "p", { volumes, containers }, { annotations: { note: "N" } });
  expect(main?.split("\n")).toEqual([
    "config/x/a 440 A",
    "config/b 755 B",
    "down/cpu 444 5",
    "down/note 400 N",
    "mixed/a 600 A",
    "mixed/note 400 N",
    "mixed/s 640 S",
  ]);
});

test("a missing key, claim or huge page request is a FailedMount that names it", async ({ ns }) => {
  await core.createNamespacedConfigMap({ namespace: ns.name, body: { metadata: { name: "c" } } });
  const cases: [V1Volume, RegExp][] = [
    [{ name: "key", configMap: { name: "c", items: [{ key: "k", path: "k" }] } }, /non-existent config key: k$/],
    [{ name: "claim", persistentVolumeClaim: { claimName: "absent" } }, /error processing PVC \S+\/absent: /],
    [{ name: "huge", emptyDir: { medium: "HugePages" } }, /volume "huge" : .*huge ?pages/i],
  ];
  for (const [volume] of cases) {
    await ns.create(volume.name, {
      volumes: [volume],
      containers: [container(idle, { volumeMounts: mountsOf([volume]) })],
    });
  }
  for (const [{ name }, message] of cases) await ns.event(name, "FailedMount", message);
});

test("subPath and subPathExpr show a part of a volume, even one that an init container made", async ({ ns }) => {
  const volumeMounts = [
    { name: "v", mountPath: "/file", subPath: "link", readOnly: true },
    { name: "v", mountPath: "/new", subPathExpr: "logs/$(NAME)" },
    { name: "v", mountPath: "/v" },
  ];
  const env = [{ name: "NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }];
  const init = container("cd /v; mkdir d; echo text >d/f; ln -s d/f link", {
    name: "init",
    volumeMounts: [{ name: "v", mountPath: "/v" }],
  });
  const script = "cat /file; touch /file 2>&1; touch /new/n; ls /v/logs/p; stat -c %a /new";
  const { main } = await outputsOf(ns, "p", {
    volumes: [{ name: "v", emptyDir: {} }],
    initContainers: [init],
    containers: [container(script, { volumeMounts, env })],
  });
  expect(main).toBe("text\ntouch: /file: Read-only file system\nn\n777");
});

test("no symlink or variable leads a subPath out of its volume", async ({ ns }) => {
  const outside = nodeFolder();
  const mounting = (name: string, part: Partial<V1VolumeMount>, script = idle): V1Container =>
    container(script, {
      name,
      env: [{ name: "UP", value: ".." }],
      volumeMounts: [{ name: "v", mountPath: "/v", ...part }],
    });
  const containers = [
    mounting("link", { subPath: "out" }),
    mounting("through", { subPath: "out/made" }),
    mounting("climbs", { subPath: "up" }),
    mounting("variable", { subPathExpr: "$(UP)/x" }),
    mounting("unset", { subPathExpr: "$(UNSET)" }),
  ];
  await ns.create("p", {
    volumes: [{ name: "v", emptyDir: {} }],
    initContainers: [mounting("init", {}, `ln -s ${outside} /v/out; ln -s .. /v/up`)],
    containers,
  });
  const names = containers.map(({ name }) => name);
  expect(await waitingMessages(ns, "p", "CreateContainerConfigError", names)).toEqual({
    link: 'failed to prepare subPath for volumeMount "v" of container "link"',
    // The Go kubelet's wording tells whether the path exists on the node. Ours does not.
    through: expect.stringMatching(/^failed to (prepare subPath|create subPath directory) for volumeMount "v"/),
    climbs: 'failed to prepare subPath for volumeMount "v" of container "climbs"',
    variable: expect.stringMatching(/^unable to provision SubPath `.+\/x`: must not contain '\.\.'$/),
    unset: "missing value for UNSET",
  });
  expect(readdirSync(outside)).toEqual([]);
});

test("a subPath that is swapped for a symlink stays as it was, and is refused at the next start", async ({ ns }) => {
  const outside = nodeFolder();
  writeFileSync(`${outside}/f`, "outside");
  const volumeMounts = [
    { name: "v", mountPath: "/part", subPath: "d" },
    { name: "v", mountPath: "/v" },
  ];
  const script = `echo inside >/part/f; mv /v/d /v/old; ln -s ${outside} /v/d; cp /part/f /dev/termination-log; exit 1`;
  await ns.create("p", { volumes: [{ name: "v", emptyDir: {} }], containers: [container(script, { volumeMounts })] });
  const pod = await ns.wait("p", waitsFor("CreateContainerConfigError"));
  expect(statusOf(pod)?.lastState?.terminated?.message).toBe("inside\n");
  expect(readFileSync(`${outside}/f`, "utf8")).toBe("outside");
});

test("fsGroup owns a pod's volumes and its token, but no hostPath", async ({ ns }) => {
  await core.createNamespacedSecret({ namespace: ns.name, body: { metadata: { name: "s" }, stringData: { k: "v" } } });
  const volumes = [
    { name: "disk", emptyDir: {} },
    { name: "memory", emptyDir: { medium: "Memory" } },
    { name: "secret", secret: { secretName: "s", defaultMode: 0o400 } },
    { name: "host", hostPath: { path: nodeFolder() } },
  ];
  const token = "/var/run/secrets/kubernetes.io/serviceaccount/token";
  const script = `touch disk/f; stat -Lc '%u:%g %a' disk disk/f memory secret/k host ${token}`;
  const { main } = await outputsOf(ns, "p", {
    securityContext: { runAsUser: 1000, fsGroup: 2000 },
    volumes,
    containers: [container(script, { volumeMounts: mountsOf(volumes) })],
  });
  expect(main?.split("\n")).toEqual([
    "0:2000 2777",
    "1000:2000 644",
    "0:2000 3777",
    "0:2000 440",
    "0:0 700",
    "1000:2000 640",
  ]);
});

test("a local PersistentVolume keeps its data, and fsGroupChangePolicy decides whether it is walked", async ({
  ns,
}) => {
  const folder = nodeFolder();
  const volumes = [await localVolume(ns, "v", folder)];
  async function groupSeen(name: string, fsGroupChangePolicy: string): Promise<string | undefined> {
    writeFileSync(`${folder}/${name}`, "data");
    const containers = [container(`stat -c %g /v/${name}`, { volumeMounts: mountsOf(volumes) })];
    await run(["chgrp", "0", `${folder}/${name}`]);
    const { main } = await outputsOf(ns, name, {
      volumes,
      containers,
      securityContext: { fsGroup: 7, fsGroupChangePolicy },
    });
    const podFolder = folderOf(await ns.wait(name, () => true));
    await ns.delete(name);
    await until("the pod's folder to go", () => !existsSync(podFolder));
    return main;
  }
  expect(await groupSeen("first", "OnRootMismatch")).toBe("7");
  expect(await groupSeen("trusting", "OnRootMismatch")).toBe("0");
  expect(await groupSeen("walking", "Always")).toBe("7");
  expect(readFileSync(`${folder}/first`, "utf8")).toBe("data");
});

test("a claim can be read-only, and its volume's GID annotation becomes a group of the pod", async ({ ns }) => {
  const metadata = { annotations: { "pv.beta.kubernetes.io/gid": "4242" } };
  await localVolume(ns, "v", nodeFolder(), { metadata });
  const volumes = [{ name: "v", persistentVolumeClaim: { claimName: "v", readOnly: true } }];
  const containers = [container("touch /v/f 2>&1; id -G", { volumeMounts: mountsOf(volumes) })];
  expect(await outputsOf(ns, "p", { volumes, containers })).toEqual({
    main: "touch: /v/f: Read-only file system\n0 4242",
  });
});

test("a generic ephemeral volume is mounted once its claim has been made and bound", async ({ ns }) => {
  const folder = nodeFolder();
  writeFileSync(`${folder}/f`, "data");
  const volumes = [
    { name: "v", ephemeral: { volumeClaimTemplate: { spec: await createLocalVolume(ns, "p-v", folder) } } },
  ];
  const containers = [container("cat /v/f", { volumeMounts: mountsOf(volumes) })];
  expect(await outputsOf(ns, "p", { volumes, containers })).toEqual({ main: "data" });
});

test("mounts propagate into a container, out of it, or not at all", async ({ ns }) => {
  const folder = nodeFolder();
  for (const name of ["in", "out"]) mkdirSync(`${folder}/${name}`);
  const volumeMounts = ["None", "HostToContainer", "Bidirectional"].map((mountPropagation) => ({
    name: "v",
    mountPath: `/${mountPropagation}`,
    mountPropagation,
  }));
  await ns.start("p", {
    volumes: [{ name: "v", hostPath: { path: folder } }],
    containers: [container(idle, { volumeMounts, securityContext: { privileged: true } })],
  });
  await run(["mount", "-t", "tmpfs", "none", `${folder}/in`]);
  writeFileSync(`${folder}/in/f`, "");
  const script = "mount -t tmpfs none /Bidirectional/out; touch /Bidirectional/out/f; ls /[BHN]*/in/f";
  expect(await ns.sh("p", script)).toBe("/Bidirectional/in/f\n/HostToContainer/in/f");
  await run(["umount", `${folder}/in`]);
  expect(readdirSync(`${folder}/out`)).toEqual(["f"]);
  await run(["umount", `${folder}/out`]);
});

test("recursiveReadOnly reaches the mounts inside a volume, or fails where it cannot", async ({ ns }) => {
  const folder = nodeFolder();
  await run(["mount", "--mkdir", "-t", "tmpfs", "none", `${folder}/inner`]);
  const writer = (recursiveReadOnly: string): V1Container =>
    container("touch /v/inner/f 2>/dev/null && echo written || echo refused", {
      name: recursiveReadOnly.toLowerCase(),
      volumeMounts: [{ name: "v", mountPath: "/v", readOnly: true, recursiveReadOnly }],
    });
  const spec = {
    volumes: [{ name: "v", hostPath: { path: folder } }],
    containers: ["Disabled", "IfPossible", "Enabled"].map(writer),
  };
  if (await runtimeCan("recursiveReadOnlyMounts")) {
    expect(await outputsOf(ns, "p", spec)).toEqual({ disabled: "written", ifpossible: "refused", enabled: "refused" });
    const modes = ns
      .get("p")
      ?.status?.containerStatuses?.map(({ volumeMounts }) => volumeMounts?.[0]?.recursiveReadOnly);
    expect(modes).toEqual(["Disabled", "Enabled", "Enabled"]);
  } else {
    await ns.create("p", spec);
    const { enabled } = await waitingMessages(ns, "p", "CreateContainerConfigError", ["enabled"]);
    expect(enabled).toContain("recursive read-only");
  }
});

test("a pod that waits for a volume can be deleted at once", async ({ ns }) => {
  const volumes = [{ name: "v", configMap: { name: "never" } }];
  const containers = [container(idle, { volumeMounts: mountsOf(volumes) })];
  const pod = await ns.create("p", { volumes, containers, terminationGracePeriodSeconds: 3600 });
  await ns.event("p", "FailedMount");
  await ns.delete("p");
  await ns.gone("p");
  await until("the pod's folder to go", () => !existsSync(folderOf(pod)));
});

test(
  "a pod starts as soon as its missing Secret appears, however long it has waited",
  differs("configmap-and-secret-changes-arrive-at-once"),
  async ({ ns }) => {
    const volumes = [{ name: "v", secret: { secretName: "late" } }];
    const pod = await ns.create("p", { volumes, containers: [container(idle, { volumeMounts: mountsOf(volumes) })] });
    await ns.event("p", "FailedMount");
    // Retries come 31.5 s and 63.5 s after the first failure, so none can explain what follows.
    await new Promise((resolve) => setTimeout(resolve, 35_000));
    const body = { metadata: { name: "late" }, stringData: { k: "v" } };
    await core.createNamespacedSecret({ namespace: ns.name, body });
    const path = `${folderOf(pod)}/volumes/kubernetes.io~secret/v/k`;
    await until("the Secret's file", () => existsSync(path), { timeoutMs: 15_000 });
    await ns.wait("p");

    await core.replaceNamespacedSecret({
      namespace: ns.name,
      name: "late",
      body: { ...body, stringData: { k: "new" } },
    });
    await until("the new value", () => readFileSync(path, "utf8") === "new", { timeoutMs: 15_000 });
  },
);
