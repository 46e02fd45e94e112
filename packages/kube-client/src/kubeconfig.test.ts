import { createRecordingLogger, createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadKubeconfig } from "./index.ts";

const pem = (label, text) => `-----BEGIN ${label}-----\n${text}\n-----END ${label}-----\n`;
const [ca, cert, key] = [pem("CERTIFICATE", "ca"), pem("CERTIFICATE", "cert"), pem("EC PRIVATE KEY", "hush")];
const base64 = (text) => Buffer.from(text).toString("base64");
const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin" };

function kubeconfig({ cluster = {}, user = {}, ...root } = {}) {
  return {
    "current-context": "here",
    contexts: [{ name: "here", context: { cluster: "c", user: "u" } }],
    clusters: [{ name: "c", cluster: { server: "https://api:6443", ...cluster } }],
    users: [
      { name: "unused", user: { password: "hush" } },
      { name: "u", user },
    ],
    ...root,
  };
}

function setUp(content, files = {}) {
  const host = createFakeHost({ clock: createVirtualClock() });
  host.put("/etc/k/config", typeof content === "string" ? content : JSON.stringify(kubeconfig(content), undefined, 1));
  for (const [path, text] of Object.entries(files)) host.put(path, text);
  const plugins = [];
  const loadPlugin = async (user) => (plugins.push(user), async () => ({ token: "given" }));
  const logger = createRecordingLogger();
  return { host, plugins, logger, load: () => loadKubeconfig("/etc/k/config", host, { loadPlugin, logger }) };
}

const YAML = `apiVersion: v1
kind: Config
preferences: {}
current-context: here
contexts:
- name: here
  context: {cluster: c, user: u, namespace: default}
clusters:
- name: c
  cluster:
    server: 10.0.0.1:6443
    tls-server-name: kubernetes
    certificate-authority-data: ${base64(ca)}
users:
- name: u
  user:
    as-user-extra: {}
    client-certificate-data: ${base64(cert)}
    client-key-data: ${base64(key)}
`;

test.for([YAML, `\uFEFF---\n${YAML}---\n`.replaceAll("\n", "\r\n")])(
  "a kubeconfig is read however it was saved (%#)",
  async (text) => {
    const { load, plugins } = setUp(text);
    const settings = await load();
    expect(settings).toMatchObject({ server: "https://10.0.0.1:6443", serverName: "kubernetes", insecure: false });
    expect([await settings.credentials(), plugins]).toEqual([{ ca, cert, key }, []]);
  },
);

test.for([
  ["---\ncurrent-context: other", "21: only the first document is read", undefined],
  ["    Token: hush", "20: users[0].user.Token is not a field (did you mean token?)", undefined],
  ["    tokn: hush", "20: users[0].user.tokn is not a field (did you mean token?)", undefined],
  ["    token: hush\n    token: last", "21: users[0].user.token is set again; the last value counts", "last"],
])("what Go passes over is passed over, with a warning: %j", async ([more, warning, token]) => {
  const { load, logger } = setUp(YAML + more);
  expect(await (await load()).credentials()).toEqual({ ca, cert, key, token });
  expect(logger.lines).toEqual([JSON.stringify(`/etc/k/config:${warning}`)]);
});

test("files are found from the kubeconfig's folder and read again each time, and one may hold both halves", async () => {
  const user = {
    "client-certificate": "../pki/now.pem",
    "client-key": "/etc/pki/now.pem",
    token: "old",
    tokenFile: "token",
  };
  const files = { "/etc/k/ca.crt": ca, "/etc/pki/now.pem": cert + key, "/etc/k/token": "one\r\n" };
  const { host, load } = setUp({ cluster: { "certificate-authority": "ca.crt" }, user }, files);
  const { credentials } = await load();
  expect(await credentials()).toEqual({ ca, cert: cert + key, key: cert + key, token: "one" });
  host.put("/etc/k/token", "two");
  expect((await credentials()).token).toBe("two");
});

test("an exec plugin is found from the kubeconfig's folder, and told about the cluster if it asks", async () => {
  const { load, plugins } = setUp({ user: { exec: { ...exec, provideClusterInfo: true } } });
  expect(await (await load()).credentials()).toEqual({ token: "given" });
  expect(plugins[0].exec.command).toBe("/etc/k/plugin");
  expect(JSON.parse(plugins[0].exec.env[0].value).spec).toMatchObject({
    interactive: false,
    cluster: { server: "https://api:6443" },
  });
});

test.for([
  ["", "/etc/k/config: holds no kubeconfig"],
  ["a: [\nb", "/etc/k/config:2: "],
  [`${YAML}    as: admin\n`, "/etc/k/config:20: users[0].user.as is not supported"],
  [{ "current-context": "" }, "current-context must name a context"],
  [{ "current-context": "there" }, 'current-context is "there", but no context has that name'],
  [{ users: [{ name: "u" }, { name: "u" }] }, 'users[1].name repeats "u"'],
  [{ clusters: "c" }, "clusters must be a list"],
  [{ cluster: { server: "" } }, "cluster.server is missing"],
  [{ cluster: { server: "http://api:8080" } }, "server must begin with https://"],
  [{ cluster: { server: "https://me:hush@api" } }, "server must not hold a user name or password"],
  [{ cluster: { "proxy-url": "ftp://me:hush@proxy" } }, "cluster.proxy-url is not an http, https or socks5 URL"],
  [{ cluster: { "insecure-skip-tls-verify": "false" } }, "must be true or false"],
  [{ cluster: { "insecure-skip-tls-verify": true, "certificate-authority": "ca" } }, "cannot be used together"],
  [{ cluster: { "certificate-authority": "ca", "certificate-authority-data": "x" } }, "cannot be used together"],
  [{ cluster: { "certificate-authority": "absent" } }, "certificate-authority cannot be read: ENOENT"],
  [{ user: { "client-certificate-data": base64(cert) } }, "client-key is missing"],
  [{ user: { "client-key-data": key } }, "client-key-data holds no PEM private key in base64"],
  [{ user: { token: "hush\nx-header: 1" } }, "token must hold one word"],
  [{ user: { password: "hush" } }, "user.password is not supported"],
  [{ user: { exec: { ...exec, interactiveMode: "Always" } } }, "interactiveMode cannot be Always"],
  [{ user: { "auth-provider": { name: "gcp" } } }, "auth-provider.name must be oidc"],
])("a mistake is named, and no secret with it: %$", async ([content, message]) => {
  const error = await setUp(content)
    .load()
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "INVALID_KUBECONFIG", message: expect.stringContaining(message) });
  expect(error.message).not.toContain("hush");
});

test("any value in any field either loads or is refused with its line", async () => {
  const field = fc.constantFrom(
    "server",
    "token",
    "tokenFile",
    "exec",
    "client-key",
    "auth-provider",
    "contexts",
    "users",
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("cluster", "user", ""),
      field,
      fc.jsonValue({ maxDepth: 2 }),
      async (part, name, value) => {
        const outcome = await setUp(part ? { [part]: { [name]: value } } : { [name]: value })
          .load()
          .then(
            () => "loaded",
            (error) => `${error.code} ${error.message}`,
          );
        expect(outcome).toMatch(/^(loaded$|INVALID_KUBECONFIG \/etc\/k\/config:\d+: )/);
      },
    ),
  );
});
