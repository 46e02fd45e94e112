import { gzipSync } from "node:zlib";
import { formatMicroTime } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { readAll, type OpenFile } from "@kubelet-ts/host";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { makeObservedContainer } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createContainerLogs, type ContainerLogsOptions, type LogQuery, type RotationPolicy } from "./index.ts";
import { inlineGzip } from "./testing/index.ts";

const FOLDER = "/var/log/pods/p/main";
const PATH = `${FOLDER}/0.log`;
const CONTAINER = makeObservedContainer("main", { logPath: PATH });
const NEVER = new AbortController().signal;

const record = (content: string, tag = "F", time = "2025-01-01T00:00:00.5Z") => `${time} stdout ${tag} ${content}\n`;
const numbers = (count: number) => Array.from({ length: count }, (_, index) => `${index}\n`).join("");

/** A runtime that, like a real one, keeps writing to the file that it has open until it is told to reopen. */
function setUp(options: Partial<ContainerLogsOptions & RotationPolicy> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const logger = createRecordingLogger();
  const usage = { openFiles: 0, reads: 0, readBytes: 0 };
  const files = {
    ...host.files,
    async open(path: string): Promise<OpenFile> {
      const file = await host.files.open(path);
      usage.openFiles += 1;
      return {
        stat: () => file.stat(),
        async read(position, length) {
          const block = await file.read(position, length);
          usage.reads += 1;
          usage.readBytes += block.length;
          return block;
        },
        close: () => ((usage.openFiles -= 1), file.close()),
      };
    },
  };
  const names = () => host.now.list(FOLDER).map(({ name }) => name);
  let inode = 0;
  const reopen = () => {
    if (!host.now.stat(PATH)) host.put(PATH, "");
    inode = host.now.stat(PATH)!.inode;
  };
  reopen();
  const runtime = { reopenContainerLog: async () => reopen() };
  const rotation = () => options;
  const logs = createContainerLogs({ runtime, rotation, host: { files }, gzip: inlineGzip, clock, logger, ...options });
  const setState = (state: "running" | "exited") =>
    logs.track("p", { sandboxes: [], containers: [{ ...CONTAINER, state }] });

  function append(text: string) {
    const path = names()
      .map((name) => `${FOLDER}/${name}`)
      .find((other) => host.now.stat(other)?.inode === inode)!;
    host.now.write(path, Buffer.concat([host.now.read(path), Buffer.from(text, "latin1")]));
  }

  function follow(query: LogQuery = {}, signal = NEVER) {
    const reader = { text: "", ended: Promise.resolve() };
    reader.ended = (async () => {
      for await (const chunk of logs.read(CONTAINER, { ...query, follow: true }, signal)) {
        reader.text += Buffer.from(chunk).toString();
      }
    })();
    return reader;
  }

  return {
    ...{ clock, host, logger, logs, runtime, usage, names, reopen, append, setState, follow },
    print: (line: string | number) => append(record(String(line), "F", formatMicroTime(clock.nowMs()))),
    read: async (query: LogQuery = {}) =>
      Buffer.from(await readAll(logs.read(CONTAINER, query, NEVER), Infinity)).toString("latin1"),
  };
}

describe("reading", () => {
  test("partial records are joined under one timestamp of fixed width, and any bytes pass", async () => {
    const { append, read } = setUp();
    append(record("a", "P") + record("\xff\r") + record("", "F", "2025-01-01T02:00:01+02:00"));
    expect(await read()).toBe("a\xff\r\n\n");
    expect(await read({ timestamps: true })).toBe(
      "2025-01-01T00:00:00.500000000Z a\xff\r\n2025-01-01T02:00:01.000000000+02:00 \n",
    );
  });

  test("a tail and a limit cut the same text wherever rotation and compression split it", async () => {
    const piece = fc.record({ length: fc.constantFrom(1, 5, 30_000), partial: fc.boolean() });
    const file = fc.record({ pieces: fc.array(piece, { maxLength: 6 }), compressed: fc.boolean() });
    const log = fc.array(file, { minLength: 1, maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(log, fc.nat(8), fc.option(fc.integer({ min: 1, max: 50 })), async (layout, tailLines, limit) => {
        const { host, read, usage } = setUp();
        let written = "";
        layout.forEach(({ pieces, compressed }, index) => {
          const records = pieces.map(({ length, partial }, position) => {
            const content = `${index}${position}`.padEnd(length, ".");
            written += partial ? content : `${content}\n`;
            return record(content, partial ? "P" : "F");
          });
          if (index === layout.length - 1) host.put(PATH, records.join(""));
          else if (compressed) host.put(`${PATH}.20240101-00000${index}.gz`, gzipSync(records.join("")));
          else host.put(`${PATH}.20240101-00000${index}`, records.join(""));
        });
        const lines = written.match(/[^\n]*\n|[^\n]+$/g) ?? [];
        const tail = lines.slice(Math.max(0, lines.length - tailLines)).join("");
        expect(await read()).toBe(written);
        expect(await read({ tailLines, limitBytes: limit ?? undefined })).toBe(tail.slice(0, limit ?? undefined));
        expect(usage.openFiles).toBe(0);
      }),
    );
  });

  test("a file that is being compressed is read once, and another instance's not at all", async () => {
    const { host, read, print } = setUp();
    host.put(`${PATH}.20240101-000000`, record("old"));
    host.put(`${PATH}.20240101-000000.gz`, gzipSync(record("old")));
    host.put(`${PATH}.20240101-000000.tmp`, "half");
    host.put(`${FOLDER}/10.log.20240101-000001`, record("other"));
    print("new");
    expect(await read()).toBe("old\nnew\n");
  });

  test("since leaves out earlier lines, and does not read files that ended before", async () => {
    const { clock, host, read, print, usage } = setUp();
    host.put(`${PATH}.20240101-000000`, record("old").repeat(1000));
    await clock.advance(10_000);
    print("early");
    await clock.advance(1000);
    print("late");
    expect(await read({ sinceMs: clock.nowMs() })).toBe("late\n");
    expect(usage.readBytes).toBeLessThan(1000);
  });

  test("one stream can be read alone", async () => {
    const { append, read } = setUp();
    append(record("out") + record("err").replace("stdout", "stderr"));
    expect([await read({ stream: "stdout" }), await read({ stream: "stderr" })]).toEqual(["out\n", "err\n"]);
  });

  test("a tail, and a reader that stops, read a little of a large log and leave nothing open", async () => {
    const { append, logs, read, usage } = setUp();
    append(record("x").repeat(200_000));
    expect(await read({ tailLines: 2 })).toBe("x\nx\n");
    for await (const _ of logs.read(CONTAINER, {}, NEVER)) break;
    expect(usage.readBytes).toBeLessThan(200_000);
    expect(usage.openFiles).toBe(0);
  });

  test("a missing log is a fault that names it, but an empty termination message", async () => {
    const { host, logs, read } = setUp();
    host.now.remove(PATH);
    await expect(read()).rejects.toMatchObject({ code: "NO_LOG", message: expect.stringContaining(PATH) });
    expect(await logs.tail(PATH, NEVER)).toBe("");
  });

  test("a termination message has the last 80 lines or 2,048 bytes", async () => {
    const { logs, print } = setUp();
    for (let line = 0; line < 100; line++) print(line);
    expect(await logs.tail(PATH, NEVER)).toBe(numbers(100).slice(numbers(20).length));
    print(`${"x".repeat(5000)}end`);
    expect(await logs.tail(PATH, NEVER)).toBe(`${"x".repeat(2044)}end\n`);
  });
});

describe("following", () => {
  test("a line arrives with no time passing, a torn one once it is whole, and the last one before the end", async () => {
    const { clock, append, print, follow, setState, usage } = setUp();
    setState("running");
    print("old");
    append(record("torn").slice(0, -3));
    const reader = follow({ tailLines: 0 });
    await clock.advance(0);
    append("rn\n");
    await clock.advance(0);
    expect(reader.text).toBe("torn\n");
    setState("exited");
    await clock.advance(10);
    print("last");
    await clock.drive(reader.ended, 100);
    expect([reader.text, usage.openFiles, clock.pendingTimers()]).toEqual(["torn\nlast\n", 0, 0]);
  });

  test("a quiet log is not polled, unless it is a symlink that a watch cannot see through", async () => {
    const { clock, host, follow, setState, usage } = setUp();
    setState("running");
    follow();
    await clock.advance(0);
    const { reads } = usage;
    await clock.advance(50_000);
    expect(usage.reads).toBe(reads);

    host.put("/docker/log", "");
    await host.files.remove(PATH);
    await host.files.symlink("/docker/log", PATH);
    const reader = follow();
    await clock.advance(100);
    host.now.write("/docker/log", Buffer.from(record("linked")));
    await clock.advance(2000);
    expect(reader.text).toBe("linked\n");
  });

  test("a reader that goes away leaves no file or timer", async () => {
    const { clock, follow, setState, usage } = setUp();
    setState("running");
    const client = new AbortController();
    const { ended } = follow({}, client.signal);
    await clock.advance(0);
    client.abort(new Error("gone"));
    await expect(ended).rejects.toThrow("gone");
    expect([usage.openFiles, clock.pendingTimers()]).toEqual([0, 0]);
  });

  test("no line is lost or repeated, however rotation, failed reopens and reads interleave", async () => {
    const delays = fc.array(fc.constantFrom(0, 0, 1, 7, 40), { minLength: 1, maxLength: 13 });
    await fc.assert(
      fc.asyncProperty(delays, fc.nat(39), fc.nat(4), async (delaysMs, joinAt, failingReopen) => {
        const node = setUp({ maxSizeBytes: 100, maxFiles: 100, monitorIntervalMs: 100 });
        const { clock, host, runtime, usage } = node;
        let calls = 0;
        const pause = () => new Promise<void>((resolve) => clock.after(delaysMs[calls++ % delaysMs.length]!, resolve));
        host.intercept = pause;
        let reopens = 0;
        runtime.reopenContainerLog = async () => {
          await pause();
          if (reopens++ === failingReopen) throw new Error("busy");
          node.reopen();
        };
        node.setState("running");
        const service = start(node.logs);
        let readers: [ReturnType<typeof node.follow>, Promise<string>] | undefined;
        for (let line = 0; line < 40; line++) {
          node.print(line);
          if (line === joinAt) readers = [node.follow(), node.read()];
          await clock.advance(60);
        }
        node.setState("exited");
        await clock.drive(readers![0].ended);
        expect(readers![0].text).toBe(numbers(40));
        const once = await clock.drive(readers![1]);
        expect(once).toBe(numbers(40).slice(0, Math.max(once.length, numbers(joinAt + 1).length)));
        await clock.drive(service.stop());
        expect(usage.openFiles).toBe(0);
      }),
      {
        numRuns: 30,
        examples: [
          [[1, 40, 0], 5, 0],
          [[40, 1, 0, 0, 40, 0, 40, 40, 0], 16, 3],
        ],
      },
    );
  }, 60_000);

  test("what the runtime writes to the old file just after it made the new one comes in order", async () => {
    const { clock, host, print, follow, reopen, setState } = setUp();
    setState("running");
    print(0);
    const reader = follow();
    await clock.advance(0);
    host.now.rename(PATH, `${PATH}.20250101-000000`);
    host.put(PATH, record("2"));
    await clock.advance(10);
    print(1);
    reopen();
    await clock.advance(100);
    expect(reader.text).toBe(numbers(3));
  });

  test("a reader that fell behind the removal of its file goes on with the oldest that is left", async () => {
    const { host, logs, print, setState } = setUp();
    setState("running");
    print("first");
    const chunks = logs.read(CONTAINER, { follow: true }, NEVER)[Symbol.asyncIterator]();
    await chunks.next();
    host.now.remove(PATH);
    host.put(`${PATH}.20250101-000005.gz`, gzipSync(record("kept")));
    host.put(PATH, record("newest"));
    expect([String((await chunks.next()).value), String((await chunks.next()).value)]).toEqual(["kept\n", "newest\n"]);
    await chunks.return?.();
  });
});

describe("rotation", () => {
  function running(options: Parameters<typeof setUp>[0] = {}) {
    const node = setUp({ maxSizeBytes: 100, maxFiles: 4, ...options });
    node.setState("running");
    return { ...node, service: start(node.logs), fill: (mark = "") => node.print(mark.padEnd(100, ".")) };
  }

  test("the newest files are kept in order, within one second too, and all but the last compressed", async () => {
    const { clock, fill, names, read, service } = running();
    for (const mark of "abcde") {
      fill(mark);
      await clock.advance(150);
    }
    expect(names()).toEqual(["0.log", "0.log.20250101-000002.gz", "0.log.20250101-000003.gz", "0.log.20250101-000004"]);
    expect((await read()).replace(/[.\n]/g, "")).toBe("cde");
    await service.stop();
    expect(clock.pendingTimers()).toBe(0);
  });

  test("a failed reopen puts the file back, is logged, and is tried again", async () => {
    const { clock, fill, logger, names, reopen, runtime } = running();
    runtime.reopenContainerLog = () => Promise.reject(new Error("runtime is down"));
    fill();
    await clock.advance(1000);
    expect([names(), logger.lines]).toEqual([["0.log"], [expect.stringContaining("runtime is down")]]);
    runtime.reopenContainerLog = async () => reopen();
    await clock.advanceUntil(() => names().length === 2, 10_000);
  });

  test("a reopen that worked but seemed to fail loses nothing", async () => {
    const { clock, fill, print, read, reopen, runtime } = running();
    runtime.reopenContainerLog = async () => {
      reopen();
      print("after");
      throw new Error("deadline exceeded");
    };
    fill("before");
    await clock.advance(1000);
    expect(await read()).toMatch(/^before\.+\nafter\n$/);
  });

  test("after a crash between the rename and the reopen, the log can be read and is reopened", async () => {
    const { clock, host, names, print, read } = running();
    print("kept");
    host.now.rename(PATH, `${PATH}.20240101-000000`);
    expect(await read()).toBe("kept\n");
    await clock.advance(1000);
    expect(names()).toEqual(["0.log", "0.log.20240101-000000"]);
  });

  test("a compression that fails keeps the plain file", async () => {
    const { clock, fill, host, read } = running();
    host.intercept = (operation, path) => {
      if (operation === "rename" && path.endsWith(".tmp")) throw new Error("no space left");
    };
    for (const mark of "ab") {
      fill(mark);
      await clock.advance(1000);
    }
    expect((await read()).replace(/[.\n]/g, "")).toBe("ab");
    expect(host.now.list(FOLDER)).toHaveLength(3);
  });

  test("a quiet log is looked at less than once a minute, a chatty one not for each line, a forgotten one never", async () => {
    const { clock, host, logs, print } = running({ maxSizeBytes: 10 * 2 ** 20 });
    let looks = 0;
    host.intercept = () => void (looks += 1);
    await clock.advance(600_000);
    expect(looks).toBeLessThan(10);
    looks = 0;
    for (let line = 0; line < 200; line++) {
      print(line);
      await clock.advance(100);
    }
    expect(looks).toBeLessThan(8);
    logs.forget("p");
    await clock.advance(0);
    expect(clock.pendingTimers()).toBe(0);
  });

  test.each([1, 8])("at %d MiB/s a file passes its limit by no more than 100 ms of output", async (mibPerSecond) => {
    const maxSizeBytes = 10 * 2 ** 20;
    const { clock, host, names, print } = running({ maxSizeBytes });
    const perTenthBytes = Math.floor((mibPerSecond * 2 ** 20) / 10);
    while (names().length < 2) {
      print("x".repeat(perTenthBytes - 50));
      await clock.advance(100);
    }
    expect(host.now.stat(`${FOLDER}/${names()[1]}`)!.size - maxSizeBytes).toBeLessThanOrEqual(perTenthBytes);
  });

  test("an empty file is never rotated, so a size of zero does not push a quiet log's lines out", async () => {
    const { clock, names, print, read } = running({ maxSizeBytes: 0 });
    print("only");
    await clock.advance(60_000);
    expect(names()).toHaveLength(2);
    expect(await read()).toBe("only\n");
  });

  test("a new policy holds for a container that is running already", async () => {
    let policy = { maxSizeBytes: -1, maxFiles: 5 };
    const { clock, fill, names } = running({ rotation: () => policy });
    await clock.advance(60_000);
    policy = { maxSizeBytes: 100, maxFiles: 2 };
    for (const mark of "abc") {
      fill(mark);
      await clock.advance(10_000);
    }
    expect(names()).toEqual(["0.log", expect.stringMatching(/^0\.log\.[\d-]+$/)]);
  });

  test("a size below zero turns rotation off", async () => {
    const { clock, fill, names } = running({ maxSizeBytes: -1 });
    fill();
    await clock.advance(60_000);
    expect(names()).toEqual(["0.log"]);
  });
});
