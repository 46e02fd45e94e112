import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect, type AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished } from "vitest";
import { expectHeartbeat, issuePem, pemUser, usingKubeconfig, writeKubeconfig } from "../harness/credentials.ts";
import {
  currentCluster,
  facts,
  kubectl,
  nodeFolder,
  prepareKubelet,
  test,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import type { NodeControl } from "../harness/node.ts";

/** In the API server's certificate, and known to no resolver here: only the proxy finds it. */
const BEHIND_PROXY = "kubernetes.default:6443";

async function tokenOfNewAccount(ns: TestNamespace, name: string): Promise<string> {
  await ns.kubectl("create", "serviceaccount", name);
  const subject = `--serviceaccount=${ns.name}:${name}`;
  await kubectl("create", "clusterrolebinding", `${ns.name}-${name}`, "--clusterrole=cluster-admin", subject);
  return (await ns.kubectl("create", "token", name)).trim();
}

/** Runs the kubelet on a token in the file, then revokes that and puts another there. */
async function expectToFollowToken(ns: TestNamespace, node: NodeControl, file: string, user: object): Promise<void> {
  writeFileSync(file, await tokenOfNewAccount(ns, "first"));
  await node.restartKubelet(usingKubeconfig(writeKubeconfig(`${file}.conf`, user)));
  await expectHeartbeat();
  const logged = node.kubelet.log().length;
  await ns.kubectl("delete", "serviceaccount", "first");
  await until("the token to be refused", () =>
    /Unauthorized|rejects our credentials/.test(node.kubelet.log().slice(logged)),
  );
  writeFileSync(file, await tokenOfNewAccount(ns, "second"));
  await expectHeartbeat();
}

/** Joins every tunnel to the API server, and notes what was asked for and by whom. */
async function startProxy(): Promise<{ url: string; asked: Set<string> }> {
  const asked = new Set<string>();
  const server = createServer().on("connect", ({ url, headers }, near) => {
    asked.add(`${atob(headers["proxy-authorization"]?.slice(6) ?? "")} ${url}`);
    near.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(near, connect(6443, "127.0.0.1"), near, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://me:p%40ss@127.0.0.1:${(server.address() as AddressInfo).port}`, asked };
}

async function kubeconfigWith(cluster: object): Promise<string> {
  const folder = nodeFolder();
  writeFileSync(`${folder}/pem`, await issuePem());
  return writeKubeconfig(`${folder}/kubeconfig`, pemUser("pem"), cluster);
}

test("a token file is read again when it changes", async ({ ns, node }) => {
  const tokenFile = `${nodeFolder()}/token`;
  await expectToFollowToken(ns, node, tokenFile, { tokenFile });
});

test("an exec plugin is asked again when its token is refused", async ({ ns, node }) => {
  const folder = nodeFolder();
  const apiVersion = "client.authentication.k8s.io/v1";
  const reply = {
    apiVersion,
    kind: "ExecCredential",
    status: { token: "%s", expirationTimestamp: "2099-01-01T00:00:00Z" },
  };
  writeFileSync(`${folder}/plugin`, `#!/bin/sh\nprintf '${JSON.stringify(reply)}' "$(cat "$FOLDER/$1")"\n`);
  chmodSync(`${folder}/plugin`, 0o755);
  const env = [{ name: "FOLDER", value: folder }];
  const exec = { apiVersion, command: "./plugin", args: ["token"], env, interactiveMode: "Never" };
  await expectToFollowToken(ns, node, `${folder}/token`, { exec });
});

test("proxy-url leads to an API server that only the proxy can find", async ({ node }) => {
  const { url, asked } = await startProxy();
  await node.restartKubelet(
    usingKubeconfig(await kubeconfigWith({ server: `https://${BEHIND_PROXY}`, "proxy-url": url })),
  );
  await expectHeartbeat();
  expect([...asked]).toEqual([`me:p@ss ${BEHIND_PROXY}`]);
});

test("HTTPS_PROXY is used unless NO_PROXY covers the API server", async ({ node }) => {
  const { url, asked } = await startProxy();
  for (const server of [`${facts.nodeIp}:6443`, BEHIND_PROXY]) {
    const kubelet = prepareKubelet(usingKubeconfig(await kubeconfigWith({ server: `https://${server}` })));
    await node.kubelet.stop();
    await node.kubelet.start(["env", `HTTPS_PROXY=${url}`, "no_proxy=.example, 10.200.0.0/16", ...kubelet]);
    await expectHeartbeat();
  }
  expect([...asked]).toEqual([`me:p@ss ${BEHIND_PROXY}`]);
});

test("a kubeconfig's misspelt keys and second document are passed over, and a repeated key's last value counts", async ({
  node,
}) => {
  const path = `${nodeFolder()}/kubeconfig`;
  const slips = "$1server: https://127.0.0.1:1\n$&\n$1Server: https://127.0.0.1:1\n$1sever: https://127.0.0.1:1";
  const text = readFileSync(facts.kubeletKubeconfig, "utf8").replace(/^( +)server: .*/m, slips);
  writeFileSync(path, `\uFEFF${text}---\ncurrent-context: other\n`.replaceAll("\n", "\r\n"));
  await node.restartKubelet(usingKubeconfig(path));
  await expectHeartbeat();
  if (currentCluster().kubelet.kind === "go") return;

  // Ours also says so.
  const line = text.split("\n").findIndex((each) => each.includes("server:")) + 1;
  for (const warning of [
    `${line + 1}: clusters[0].cluster.server is set again; the last value counts`,
    `${line + 2}: clusters[0].cluster.Server is not a field (did you mean server?)`,
    `${line + 3}: clusters[0].cluster.sever is not a field (did you mean server?)`,
  ]) {
    expect(node.kubelet.log()).toContain(`${path}:${warning}`);
  }
});
