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

async function settingsOf(user) {
  const text = JSON.stringify({
    "current-context": "x",
    contexts: [{ name: "x", context: { cluster: "c", user: "u" } }],
    clusters: [{ name: "c", cluster: { server: "https://api" } }],
    users: [{ name: "u", user }],
  });
  return loadKubeconfig("/config", { files: { readText: async () => text } });
}

const credentialsOf = async (user) => (await settingsOf(user)).credentials();

const running = (script) => ({
  exec: { apiVersion: "client.authentication.k8s.io/v1", command: process.execPath, args: ["-e", script] },
});

test("a KubeConfig gives its address and credentials", async () => {
  const config = configOf(
    { caData: btoa("ca"), tlsServerName: "name", proxyUrl: "http://proxy" },
    { certData: btoa("cert"), keyData: btoa("key"), token: "t" },
  );
  const settings = settingsFromKubeConfig(config);
  expect(settings).toMatchObject({ server: "https://api", serverName: "name", proxy: "http://proxy" });
  expect(await settings.credentials()).toEqual({ ca: "ca", cert: "cert", key: "key", token: "t" });
});

test("what a KubeConfig asks for and would not get is refused by name", () => {
  expect(() => settingsFromKubeConfig(configOf({}, { impersonateUser: "x" }))).toThrow(
    "impersonateUser is not supported",
  );
});

test("an exec plugin is run with the protocol's variable, and its credentials are used", async () => {
  const script = `const token = JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind;
    console.log(JSON.stringify({ status: { token, clientCertificateData: "cert", clientKeyData: "key" } }))`;
  expect(await credentialsOf(running(script))).toEqual({ token: "ExecCredential", cert: "cert", key: "key" });
});

test("a plugin's answer is kept until it expires or is rejected", async () => {
  const status = "{ token: String(process.pid), expirationTimestamp: '2999-01-01T00:00:00Z' }";
  const { credentials } = await settingsOf(running(`console.log(JSON.stringify({ status: ${status} }))`));
  const { token } = await credentials();
  expect((await credentials({ wereRejected: false })).token).toBe(token);
  expect((await credentials({ wereRejected: true })).token).not.toBe(token);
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
