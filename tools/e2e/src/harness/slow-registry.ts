import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { facts } from "@kubelet-ts/dev/cluster";
import { onTestFinished } from "vitest";

/** A registry in front of the cluster's open one, at which every pull hangs until it is let through. */
export interface SlowRegistry {
  /** The name by which a pod gets busybox with this tag from here. */
  image(tag: string): string;
  /** The tag of each pull so far. */
  readonly asked: readonly string[];
  /** The tags of the pulls that hang now. One that the runtime gives up leaves the list. */
  hanging(): string[];
  /** Lets all pulls through from now on. */
  open(): void;
}

/** A pull hangs before its first answer, or after the first byte of each blob that it downloads. */
export async function startSlowRegistry(hangsAt: "start" | "download" = "start"): Promise<SlowRegistry> {
  const asked: string[] = [];
  const held = new Set<{ tag: string; forward(): void }>();
  let isOpen = false;
  const server = createServer(({ method, url = "", headers }, response) => {
    function hold(pull: { tag: string; forward(): void }): void {
      held.add(pull);
      response.on("close", () => held.delete(pull));
    }
    const forward = (): void => {
      request(`http://${facts.registry}${url}`, { method, headers, agent: false }, (reply) => {
        response.writeHead(reply.statusCode ?? 502, reply.headers);
        if (isOpen || method !== "GET" || !url.includes("/blobs/")) return void reply.pipe(response);
        void buffer(reply).then((blob) => {
          if (isOpen) return void response.end(blob);
          response.write(blob.subarray(0, 1));
          hold({ tag: asked.at(-1) ?? "", forward: () => response.end(blob.subarray(1)) });
        });
      })
        .on("error", () => response.destroy())
        .end();
    };
    // A pull begins by resolving its tag.
    const tag = method === "HEAD" ? /\/manifests\/([\w.-]+)$/.exec(url)?.[1] : undefined;
    if (tag) asked.push(tag);
    if (tag && !isOpen && hangsAt === "start") hold({ tag, forward });
    else forward();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  mkdirSync(`/etc/containerd/certs.d/${host}`);
  writeFileSync(`/etc/containerd/certs.d/${host}/hosts.toml`, `server = "http://${host}"\n`);
  return {
    image: (tag) => `${host}/library/busybox:${tag}`,
    asked,
    hanging: () => [...held].map(({ tag }) => tag).toSorted(),
    open() {
      isOpen = true;
      for (const pull of held) pull.forward();
      held.clear();
    },
  };
}
