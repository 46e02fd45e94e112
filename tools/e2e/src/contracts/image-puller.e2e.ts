import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { start } from "@kubelet-ts/base/testing";
import { createCriClient } from "@kubelet-ts/cri-client";
import { facts } from "@kubelet-ts/dev/cluster";
import {
  createImagePuller,
  loadCredentialProviders,
  type EnsuredImage,
  type ImagePullerOptions,
} from "@kubelet-ts/image-puller";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";

const { host, username, password, image } = facts.privateRegistry;
const client = createCriClient({ endpoint: facts.runtimeEndpoint });
afterAll(async () => {
  await client.images.removeImage({ image: { image } });
  client.close();
});

async function pullWith(options: Partial<ImagePullerOptions>): Promise<EnsuredImage> {
  const puller = createImagePuller({ images: client.images, ...options });
  const running = start(puller);
  const container = makeContainer("main", { image, imagePullPolicy: "Always" });
  const pod = makePod("private", { containers: [container], imagePullSecrets: [{ name: "login" }] });
  return puller.ensure(pod, container, {}, new AbortController().signal).finally(() => running.stop());
}

function dockerConfig(given: string): string {
  return JSON.stringify({ auths: { [host]: { auth: btoa(`${username}:${given}`) } } });
}

function secretWith(given: string): ImagePullerOptions["secret"] {
  const object = { type: "kubernetes.io/dockerconfigjson", data: { ".dockerconfigjson": btoa(dockerConfig(given)) } };
  return async () => ({ kind: "found", object });
}

async function newFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "image-puller-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

test("a private image needs the right password in the pull secret", async () => {
  expect(await pullWith({})).toMatchObject({ wait: { reason: "ErrImagePull" } });
  expect(await pullWith({ secret: secretWith("mistaken") })).toMatchObject({ wait: { reason: "ErrImagePull" } });
  expect(await pullWith({ secret: secretWith(password) })).toMatchObject({ kind: "ready" });
});

test("the node's Docker config is tried after a secret that fails", async () => {
  const rootDir = await newFolder();
  await writeFile(join(rootDir, "config.json"), dockerConfig(password));
  expect(await pullWith({ secret: secretWith("mistaken"), dockerConfig: { rootDir } })).toMatchObject({
    kind: "ready",
  });
});

test("a credential provider plugin supplies the password", async () => {
  const binDir = await newFolder();
  const configPath = join(binDir, "config.json");
  const apiVersion = "credentialprovider.kubelet.k8s.io/v1";
  const reply = {
    apiVersion,
    kind: "CredentialProviderResponse",
    cacheKeyType: "Registry",
    auth: { [host]: { username, password } },
  };
  const env = [{ name: "REPLY", value: JSON.stringify(reply) }];
  const providers = [{ name: "plugin", apiVersion, matchImages: [host], defaultCacheDuration: "1m", env }];
  await writeFile(
    configPath,
    JSON.stringify({ apiVersion: "kubelet.config.k8s.io/v1", kind: "CredentialProviderConfig", providers }),
  );
  await writeFile(join(binDir, "plugin"), '#!/bin/sh\ngrep -q CredentialProviderRequest && echo "$REPLY"\n', {
    mode: 0o755,
  });

  const loaded = await loadCredentialProviders({ configPath, binDir });
  if (loaded.kind === "invalid") expect.unreachable(loaded.problems.join("\n"));
  expect(await pullWith({ credentialProviders: loaded.providers })).toMatchObject({ kind: "ready" });
});
