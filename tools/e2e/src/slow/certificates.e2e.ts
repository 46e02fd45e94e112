import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:tls";
import type { KubeletOptions } from "@kubelet-ts/dev/cluster";
import { systemNetwork } from "@kubelet-ts/host";
import { CertificatesV1Api, type V1CertificateSigningRequest } from "@kubernetes/client-node";
import { beforeEach, expect } from "vitest";
import {
  bootstrapToken,
  clusterCa,
  expectHeartbeat,
  issuePem,
  pemUser,
  usingKubeconfig,
  writeKubeconfig,
} from "../harness/credentials.ts";
import {
  callKubelet,
  container,
  differs,
  facts,
  idle,
  isHealthy,
  kubeConfig,
  kubectl,
  logOnDisk,
  needsBothKubelets,
  nodeFolder,
  statusAt,
  test,
  until,
} from "../harness/index.ts";

const certificates = kubeConfig.makeApiClient(CertificatesV1Api);
const rotating = { rotateCertificates: true };

async function signingRequests(): Promise<V1CertificateSigningRequest[]> {
  return (await certificates.listCertificateSigningRequest()).items;
}

function bootstrapping(folder: string, options: KubeletOptions = { config: rotating }): KubeletOptions {
  const flags = [`--bootstrap-kubeconfig=${folder}/bootstrap`, `--cert-dir=${folder}/pki`];
  return usingKubeconfig(`${folder}/kubeconfig`, { ...options, flags });
}

async function putToken(folder: string): Promise<string> {
  writeKubeconfig(`${folder}/bootstrap`, { token: await bootstrapToken() });
  return folder;
}

async function putExpiredCertificate(folder: string): Promise<void> {
  const pem = await issuePem(undefined, "1s");
  writeFileSync(`${folder}/expired.pem`, pem);
  writeKubeconfig(`${folder}/kubeconfig`, pemUser(`${folder}/expired.pem`));
  await until("the certificate to expire", () => Date.now() > Date.parse(new X509Certificate(pem).validTo) + 1000);
}

/** The certificate on port 10250, if this authority vouches for it. */
async function served(ca: string | Buffer): Promise<X509Certificate | undefined> {
  // The Go kubelet serves a changed file only to a client that names the server.
  const socket = connect({ host: facts.nodeIp, port: 10_250, servername: facts.nodeName, ca });
  await once(socket, "secureConnect");
  const certificate = socket.getPeerX509Certificate();
  socket.destroy();
  return certificate;
}

beforeEach(() => certificates.deleteCollectionCertificateSigningRequest());

test("static pods and /healthz run while a bootstrap waits for the API server", async ({ ns, node }) => {
  const folder = await putToken(nodeFolder());
  await node.cutOffApiServer();
  await node.restartKubelet(bootstrapping(folder));
  ns.writeManifest("early.json", ns.manifest("early", { containers: [container(`echo started; ${idle}`)] }));
  await until("the static pod", () => logOnDisk(ns, `early-${facts.nodeName}`).includes("started"));
  expect([await isHealthy(), await signingRequests()]).toEqual([true, []]);

  await node.reconnectApiServer();
  await expectHeartbeat();
  const [request] = await signingRequests();
  expect(request?.spec).toMatchObject({
    username: expect.stringMatching(/^system:bootstrap:/),
    signerName: "kubernetes.io/kube-apiserver-client-kubelet",
    usages: ["digital signature", "client auth"],
  });
  const current = `${folder}/pki/kubelet-client-current.pem`;
  expect(readlinkSync(current)).toMatch(new RegExp(`^${folder}/pki/kubelet-client-\\d{4}(-\\d\\d){5}\\.pem$`));
  expect([current, `${folder}/kubeconfig`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  expect(await kubectl(`--kubeconfig=${folder}/kubeconfig`, "auth", "whoami")).toContain(
    `system:node:${facts.nodeName}`,
  );
  const { body } = await callKubelet("/metrics");
  expect(body).toMatch(/^# TYPE kubelet_certificate_manager_client_expiration_renew_errors counter$/m);
  const secondsLeft = Number(/^kubelet_certificate_manager_client_ttl_seconds (.*)/m.exec(body)?.[1]);
  expect(secondsLeft / 86_400).toBeCloseTo(365, 1);
});

test("either kubelet carries on from the other's files", needsBothKubelets(), async ({ node }) => {
  for (const [maker, heir] of [
    ["ours", "go"],
    ["go", "ours"],
  ] as const) {
    const folder = await putToken(nodeFolder());
    await node.swapKubelet(maker, bootstrapping(folder));
    rmSync(`${folder}/bootstrap`);
    await node.swapKubelet(heir, bootstrapping(folder));
    await expectHeartbeat();
  }
  expect(await signingRequests()).toHaveLength(2);
});

for (const rotateCertificates of [true, false]) {
  test(`an expired certificate falls back to the token, with rotateCertificates ${rotateCertificates}`, async ({
    node,
  }) => {
    const folder = await putToken(nodeFolder());
    await putExpiredCertificate(folder);
    await node.restartKubelet(bootstrapping(folder, { config: { rotateCertificates } }));
    await expectHeartbeat();
    expect(await signingRequests()).toHaveLength(1);
  });
}

test("with no token either, the kubelet says so and waits for one", differs("certificates"), async ({ node }) => {
  const folder = nodeFolder();
  await putExpiredCertificate(folder);
  await node.restartKubelet(bootstrapping(folder));
  const reason = new RegExp(`certificate has expired.*no bootstrap credentials.*${folder}/bootstrap`);
  await until("the reason in the log", () => reason.test(node.kubelet.log()));
  await putToken(folder);
  await expectHeartbeat();
});

test("serverTLSBootstrap serves a certificate for the Node's addresses, once it is approved", async ({ node }) => {
  const folder = nodeFolder();
  await node.restartKubelet({ config: { serverTLSBootstrap: true }, flags: [`--cert-dir=${folder}`] });
  const { metadata, spec } = await until("the request", async () => (await signingRequests())[0]);
  expect(spec).toMatchObject({
    signerName: "kubernetes.io/kubelet-serving",
    usages: ["digital signature", "server auth"],
  });
  await expect(statusAt("/healthz")).rejects.toThrow(/ECONNREFUSED|alert internal error/);

  await kubectl("certificate", "approve", metadata?.name ?? "");
  const certificate = await until("the certificate to be served", () => served(readFileSync(clusterCa)));
  expect(certificate.subjectAltName).toBe(`DNS:${facts.nodeName}, IP Address:${facts.nodeIp}`);
  expect(readFileSync(`${folder}/kubelet-server-current.pem`, "utf8")).toContain(certificate.toString());
  const { body } = await callKubelet("/metrics");
  expect(body.match(/(?<=^# TYPE ).*(certificate_manager|renew_errors).*/gm)?.sort()).toEqual([
    "kubelet_certificate_manager_server_rotation_seconds histogram",
    "kubelet_certificate_manager_server_ttl_seconds gauge",
    "kubelet_server_expiration_renew_errors counter",
  ]);
  expect(body.match(/(?<=server_rotation_seconds_bucket\{le=")[^"]+/g)?.join(" ")).toBe(
    "60 3600 14400 86400 604800 2.592e+06 7.776e+06 1.5552e+07 3.1104e+07 1.24416e+08 +Inf",
  );
});

test("a changed serving certificate and client authority are taken up", async ({ node }) => {
  const folder = nodeFolder();
  const [tlsCertFile, tlsPrivateKeyFile, clientCAFile] = [`${folder}/crt`, `${folder}/key`, `${folder}/ca`];
  async function putPair(commonName: string): Promise<string> {
    const { cert, key } = await systemNetwork.selfSignedCertificate({
      commonName,
      dnsNames: [facts.nodeName],
      ips: [],
    });
    writeFileSync(tlsPrivateKeyFile, key);
    writeFileSync(tlsCertFile, cert);
    return cert;
  }
  const old = await putPair("old");
  writeFileSync(clientCAFile, old);
  await node.restartKubelet({ config: { tlsCertFile, tlsPrivateKeyFile, authentication: { x509: { clientCAFile } } } });
  await until("the first certificate", () => served(old));
  expect(await statusAt("/healthz")).toBe(401);

  const next = await putPair("next");
  copyFileSync(clusterCa, clientCAFile);
  expect((await until("the next certificate", () => served(next))).subject).toBe("CN=next");
  await until("the API server's certificate to be accepted", async () => (await statusAt("/healthz")) === 200);
});

test("a changed cluster authority and client certificate are taken up", differs("certificates"), async ({ node }) => {
  const folder = nodeFolder();
  const [ca, pem] = [`${folder}/ca`, `${folder}/pem`];
  const hasLogged = (text: RegExp): Promise<boolean> =>
    until(`${text} in the log`, () => text.test(node.kubelet.log().slice(logged)));
  copyFileSync(`${facts.pki}/front-proxy-ca.crt`, ca);
  writeFileSync(pem, await issuePem("system:node:another"));
  const logged = node.kubelet.log().length;
  await node.restartKubelet(
    usingKubeconfig(writeKubeconfig(`${folder}/kubeconfig`, pemUser(pem), { "certificate-authority": ca })),
  );
  await hasLogged(/Cannot reach the API server.*certificate/);
  copyFileSync(clusterCa, ca);
  await hasLogged(/node:another/);
  writeFileSync(pem, await issuePem());
  await expectHeartbeat();
});
