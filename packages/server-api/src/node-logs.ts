import { codeOf, onAbort } from "@kubelet-ts/base";
import type { Files, HttpRequest, HttpResponse, OpenFile } from "@kubelet-ts/host";
import { notFound, PLAIN_TEXT, Refusal } from "./responses.ts";
import { pathOf, type Route } from "./router.ts";

const BLOCK_BYTES = 64 * 1024;
/** What lies outside the folder, or is no regular file, looks the same as what is not there. */
const NOT_SERVED: ReadonlySet<string | undefined> = new Set([
  "ENOENT",
  "ENOTDIR",
  "ENAMETOOLONG",
  "ELOOP",
  "EXDEV",
  "EINVAL",
  "EISDIR",
  "ENXIO",
]);

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

async function listing(files: Files, folder: string, request: HttpRequest): Promise<HttpResponse> {
  const path = pathOf(request);
  // Relative, so that it also holds behind the API server's proxy.
  if (!path.endsWith("/")) return { status: 301, headers: { location: `./${path.split("/").at(-1)}/` } };
  const links = (await files.list(folder)).map(({ name, kind }) => {
    const slash = kind === "directory" ? "/" : "";
    return `<a href="${encodeURIComponent(name)}${slash}">${escapeHtml(name)}${slash}</a>\n`;
  });
  const body = `<!doctype html>\n<meta name="viewport" content="width=device-width">\n<pre>\n${links.join("")}</pre>\n`;
  return { status: 200, headers: { "content-type": "text/html; charset=utf-8" }, body };
}

/** One range of bytes, with its end left out. HTTP lets a server ignore a header that asks for anything else. */
function rangeOf(header: string | undefined, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? "") ?? [];
  if (!first && !last) return undefined;
  const start = first ? Number(first) : Math.max(0, size - Number(last));
  const end = first && last ? Math.min(size, Number(last) + 1) : size;
  if (start >= end) throw new Refusal(416, "the range lies outside the file", { "content-range": `bytes */${size}` });
  return { start, end };
}

async function* blocksOf(file: OpenFile, start: number, end: number): AsyncGenerator<Uint8Array> {
  for (let position = start; position < end;) {
    const block = await file.read(position, Math.min(BLOCK_BYTES, end - position));
    if (block.length === 0) throw new Error("the file was truncated while it was being read");
    position += block.length;
    yield block;
  }
}

async function content(file: OpenFile, { method, headers, signal }: HttpRequest): Promise<HttpResponse> {
  // Not in the body, which nobody reads if the client has gone. Closing a file that was only read loses nothing.
  onAbort(signal, () => void file.close().catch(() => {}));
  const { size } = await file.stat();
  const range = rangeOf(headers["range"], size);
  const { start, end } = range ?? { start: 0, end: size };
  return {
    status: range ? 206 : 200,
    headers: {
      ...PLAIN_TEXT,
      "accept-ranges": "bytes",
      "content-length": String(end - start),
      ...(range && { "content-range": `bytes ${start}-${end - 1}/${size}` }),
    },
    body: method === "HEAD" ? undefined : blocksOf(file, start, end),
  };
}

/** A pod that mounts the log folder can plant symlinks in it, so only those that stay inside are followed. */
export function nodeLogsRoute(files: Files, logDir: string): Route {
  return {
    path: "/logs",
    rest: "any",
    methods: ["GET", "HEAD"],
    subresources: ["log"],
    streams: true,
    async handle({ request, rest, query }) {
      if (query.has("query"))
        throw new Refusal(400, 'the parameter "query" is not supported: ask for a file by its path');
      try {
        const root = await files.realPath(logDir);
        const path = await files.realPath([root, ...rest].join("/"));
        if (!`${path}/`.startsWith(`${root}/`)) throw notFound();
        if ((await files.stat(path))?.kind === "directory") return await listing(files, path, request);
        return await content(await files.openBeneath(root, path.slice(root.length + 1)), request);
      } catch (error) {
        throw NOT_SERVED.has(codeOf(error)) ? notFound() : error;
      }
    },
  };
}
