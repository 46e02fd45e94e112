import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { expect, test } from "vitest";
import { loadKubeconfig, settingsFromKubeConfig } from "../index.ts";

function configOf(cluster, user) {
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: "c", server: "https://api", skipTLSVerify: false, ...cluster },
    { name: "u", ...user },
  );
  return config;
}

async function credentialsOf(user) {
  const text = JSON.stringify({
    "current-context": "x",
    contexts: [{ name: "x", context: { cluster: "c", user: "u" } }],
    clusters: [{ name: "c", cluster: { server: "https://api" } }],
    users: [{ name: "u", user }],
  });
  return (await loadKubeconfig("/config", { files: { readText: async () => text } })).credentials();
}

const running = (script) => ({
  exec: { apiVersion: "client.authentication.k8s.io/v1", command: process.execPath, args: ["-e", script] },
});

test("a KubeConfig gives its address and credentials", async () => {
  const config = configOf(
    { caData: btoa("ca"), tlsServerName: "name" },
    { certData: btoa("cert"), keyData: btoa("key"), token: "t" },
  );
  const settings = settingsFromKubeConfig(config);
  expect(settings).toMatchObject({ server: "https://api", serverName: "name" });
  expect(await settings.credentials()).toEqual({ ca: "ca", cert: "cert", key: "key", token: "t" });
});

test("what a KubeConfig asks for and would not get is refused by name", () => {
  expect(() => settingsFromKubeConfig(configOf({ proxyUrl: "http://proxy" }))).toThrow("proxyUrl is not supported");
  expect(() => settingsFromKubeConfig(configOf({}, { impersonateUser: "x" }))).toThrow(
    "impersonateUser is not supported",
  );
});

test("an exec plugin is run with the protocol's variable, and its credentials are used", async () => {
  const script = `const token = JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind;
    console.log(JSON.stringify({ status: { token, clientCertificateData: "cert", clientKeyData: "key" } }))`;
  expect(await credentialsOf(running(script))).toEqual({ token: "ExecCredential", cert: "cert", key: "key" });
});

test("a plugin's failure is told, but never its output", async () => {
  await expect(credentialsOf(running("console.error('no login'); process.exit(1)"))).rejects.toThrow(
    "failed: no login",
  );
  await expect(credentialsOf(running("console.log('hush')"))).rejects.toThrow(/failed: its output is not JSON$/);
});

test("an OIDC token that has not expired is used", async () => {
  const token = `e30.${Buffer.from('{"exp":99999999999}').toString("base64url")}.s`;
  expect((await credentialsOf({ "auth-provider": { name: "oidc", config: { "id-token": token } } })).token).toBe(token);
});
