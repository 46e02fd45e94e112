import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { V1PodSpec, V1Volume } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  core,
  differs,
  eventually,
  folderOf,
  hasRestarted,
  idle,
  isReady,
  nodeFolder,
  readIfPresent,
  strategicMerge,
  test,
  uidOf,
  until,
} from "../harness/index.ts";

/** A pod with this volume at /v. */
function mounting(volume: Omit<V1Volume, "name">, script = idle): Partial<V1PodSpec> {
  return {
    containers: [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", ...volume }],
  };
}

test("an emptyDir is open to all and outlives a container", async ({ ns }) => {
  await ns.create("p", mounting({ emptyDir: {} }, `echo run >>/v/f; [ $(wc -l </v/f) = 1 ] && exit 1; ${idle}`));
  const pod = await ns.wait("p", (version) => hasRestarted()(version) && isReady(version));
  expect(await ns.sh("p", "stat -c %a /v")).toBe("777");
  expect(readFileSync(`${folderOf(pod)}/volumes/kubernetes.io~empty-dir/v/f`, "utf8")).toBe("run\nrun\n");
});

test("an emptyDir in memory is a tmpfs of its size, and is unmounted with the pod", async ({ ns }) => {
  const pod = await ns.start("p", mounting({ emptyDir: { medium: "Memory", sizeLimit: "8Mi" } }));
  expect(await ns.sh("p", "grep ' /v ' /proc/mounts")).toMatch(/ tmpfs .*size=8192k/);
  await ns.delete("p");
  await until("the pod's folder to go", () => !existsSync(folderOf(pod)));
  expect(readFileSync("/proc/self/mountinfo", "utf8")).not.toContain(uidOf(pod));
});

test("a hostPath is created on demand, shared with the node, and left alone when the pod goes", async ({ ns }) => {
  const path = `${nodeFolder()}/made`;
  const pod = await ns.start("p", mounting({ hostPath: { path, type: "DirectoryOrCreate" } }));
  writeFileSync(`${path}/in`, "from the node");
  await ns.sh("p", "cp /v/in /v/out");
  await ns.delete("p");
  await until("the pod's folder to go", () => !existsSync(folderOf(pod)));
  expect(readFileSync(`${path}/out`, "utf8")).toBe("from the node");
});

test("a hostPath of the wrong type holds the pod back with FailedMount", async ({ ns }) => {
  await ns.create("p", mounting({ hostPath: { path: nodeFolder(), type: "File" } }));
  await ns.event("p", "FailedMount", /hostPath type check failed/);
  expect(ns.get("p")?.status?.phase).toBe("Pending");
});

test("a ConfigMap volume has text and binary keys behind the ..data link, read-only", async ({ ns }) => {
  const body = { metadata: { name: "c" }, data: { text: "héllo" }, binaryData: { bytes: btoa("\x00\xff") } };
  await core.createNamespacedConfigMap({ namespace: ns.name, body });
  await ns.start("p", mounting({ configMap: { name: "c" } }));
  const script =
    "cat /v/text; od -An -tx1 /v/bytes; readlink /v/text; stat -Lc %a /v/text; touch /v/new || echo refused";
  expect(await ns.sh("p", script)).toBe("héllo 00 ff\n..data/text\n644\nrefused");
});

test("__proto__ and constructor are ordinary ConfigMap keys", async ({ ns }) => {
  await ns.kubectl("create", "configmap", "c", "--from-literal=__proto__=a", "--from-literal=constructor=b");
  await ns.start("p", mounting({ configMap: { name: "c" } }));
  expect(await ns.sh("p", "cat /v/__proto__ /v/constructor")).toBe("ab");
});

test("a ConfigMap change swaps the whole volume, dropping the keys that went", async ({ ns }) => {
  const namespace = ns.name;
  await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "c" }, data: { a: "1", old: "x" } } });
  await ns.start("p", mounting({ configMap: { name: "c" } }));
  const before = await ns.sh("p", "readlink /v/..data");

  await core.replaceNamespacedConfigMap({ namespace, name: "c", body: { metadata: { name: "c" }, data: { a: "2" } } });
  const isNew = async (): Promise<boolean> => (await ns.sh("p", "ls /v; cat /v/a")) === "a\n2";
  await ns.nudging("p", until("the new content", isNew, { intervalMs: 1000 }));
  expect(await ns.sh("p", "readlink /v/..data")).not.toBe(before);
});

test(
  "a ConfigMap change arrives with no nudge",
  differs("configmap-and-secret-changes-arrive-at-once"),
  async ({ ns }) => {
    const namespace = ns.name;
    await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "c" }, data: { k: "0" } } });
    const path = `${folderOf(await ns.start("p", mounting({ configMap: { name: "c" } })))}/volumes/kubernetes.io~configmap/v/k`;
    for (const k of ["1", "2", "3"]) {
      await core.patchNamespacedConfigMap({ namespace, name: "c", body: { data: { k } } }, strategicMerge);
      await eventually(() => expect(readIfPresent(path)).toBe(k), { timeoutMs: 15_000 });
    }
  },
);

test("a Secret volume is kept in memory, with the items and modes asked for", async ({ ns }) => {
  await core.createNamespacedSecret({
    namespace: ns.name,
    body: { metadata: { name: "s" }, stringData: { a: "hush", b: "" } },
  });
  await ns.start("p", mounting({ secret: { secretName: "s", items: [{ key: "a", path: "deep/key", mode: 0o400 }] } }));
  const script = "ls /v; stat -Lc %a /v/deep/key; stat -fc %T /v; cat /v/deep/key";
  expect(await ns.sh("p", script)).toBe("deep\n400\ntmpfs\nhush");
});

test("a pod waits for a missing Secret, but not for an optional one", async ({ ns }) => {
  await ns.create("needs", mounting({ secret: { secretName: "late" } }));
  await ns.start("optional", mounting({ secret: { secretName: "late", optional: true } }));
  await ns.event("needs", "FailedMount", /secret "late" not found/);

  await core.createNamespacedSecret({
    namespace: ns.name,
    body: { metadata: { name: "late" }, stringData: { k: "v" } },
  });
  await ns.wait("needs");
  expect(await ns.sh("needs", "cat /v/k")).toBe("v");
});

test("a downward API volume shows the pod's fields, and follows its labels", async ({ ns }) => {
  const items = ["name", "labels"].map((path) => ({ path, fieldRef: { fieldPath: `metadata.${path}` } }));
  await ns.start("p", mounting({ downwardAPI: { items } }), { labels: { b: "2", a: "1" } });
  expect(await ns.sh("p", "cat /v/name; echo; cat /v/labels")).toBe('p\na="1"\nb="2"');

  await core.patchNamespacedPod(
    { namespace: ns.name, name: "p", body: { metadata: { labels: { a: "3" } } } },
    strategicMerge,
  );
  await until("the new label", async () => (await ns.sh("p", "cat /v/labels")) === 'a="3"\nb="2"', {
    intervalMs: 1000,
  });
});

test("a projected token is bound to its pod and audience, beside the usual service account files", async ({ ns }) => {
  const sources = [{ serviceAccountToken: { path: "token", audience: "vault", expirationSeconds: 600 } }];
  const pod = await ns.start("p", mounting({ projected: { sources } }));
  const [, claims = ""] = (await ns.sh("p", "cat /v/token")).split(".");
  expect(JSON.parse(Buffer.from(claims, "base64url").toString())).toMatchObject({
    aud: ["vault"],
    sub: `system:serviceaccount:${ns.name}:default`,
    "kubernetes.io": { pod: { name: "p", uid: uidOf(pod) } },
  });
  const script = "cd /var/run/secrets/kubernetes.io/serviceaccount; ls; cat namespace";
  expect(await ns.sh("p", script)).toBe(`ca.crt\nnamespace\ntoken\n${ns.name}`);
});
