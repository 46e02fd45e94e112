import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { codeOf, parseDuration, parseTime } from "../../../packages/base/src/index.ts";
import { parseRecord } from "../../../packages/container-logs/src/record.ts";
import { parseMountTable } from "../../../packages/host/src/mount-table.ts";
import { parseImageReference } from "../../../packages/image-puller/src/reference.ts";
import { parseCpuList } from "../../../packages/kube-model/src/cpu-list.ts";
import { tryParseQuantity } from "../../../packages/kube-model/src/quantity.ts";
import { parseResolvConf } from "../../../packages/pod-runtime/src/requests/dns.ts";
import { readReply } from "../../../packages/prober/src/http-reply.ts";
import * as kernel from "../../../packages/stats/src/kernel-formats.ts";
import { damaged, numRuns, sizeOf, stretched, withoutHanging } from "./damage.ts";

const TIME = "2026-01-02T03:04:05.678Z";
const STALL = "avg10=0.10 avg60=0.20 avg300=0.30 total=40";

/** Each gives a value for any text. */
const parsers: [name: string, parse: (text: string) => unknown, ...samples: string[]][] = [
  ["quantities", tryParseQuantity, "1.5Gi", "-250m", "12e3"],
  ["durations", parseDuration, "1h2m3.5s"],
  ["times", parseTime, TIME],
  ["CPU lists", parseCpuList, "0-3,8, 10-11\n"],
  ["log lines", parseRecord, `${TIME} stdout F:x hello`, `{"log":"a\\n","stream":"stderr","time":"${TIME}"}`],
  ["mount tables", parseMountTable, "36 35 98:0 /a /b\\040c rw shared:1 - ext4 /dev/sda rw,x=y\n"],
  ["image names", parseImageReference, "a-b.test:5000/c__d/e-f:v1.0", `busybox@sha256:${"ab".repeat(32)}`],
  ["resolv.conf", parseResolvConf, "# a\nnameserver 10.0.0.1\nsearch a.test b.\noptions ndots:5 rotate\n"],
  [
    "cgroup counters",
    (text) => [kernel.fieldOf(text, "file"), kernel.limitIn(text), kernel.bigintIn(text)],
    "7\nanon 1\nfile 2\n",
  ],
  ["cgroup pressure", kernel.parsePressure, `some ${STALL}\nfull ${STALL}\n`],
  ["cgroup v1 I/O", (text) => kernel.parseBlkio(text, text), "8:0 Read 4096\n8:0 Write 0\nTotal 4096\n"],
  ["cgroup v2 I/O", kernel.parseIoStat, "7:0 8:0 rbytes=1 wbytes=2 rios=3 wios=4 dbytes=0\n"],
  ["a process's cgroups", kernel.parseOwnCgroup, "4:cpu,memory,io:/a\n0::/b\n"],
  ["network counters", kernel.parseInterfaces, `Inter-|\n  eth0:${" 1".repeat(16)}\n`],
  ["disk counters", kernel.parseDisks, ` 8 0 sda${" 1".repeat(11)}\n`],
];

/** A list of CPUs may name every one that there can be. */
function expectBounded(text: string, parsed: unknown) {
  expect(sizeOf(parsed)).toBeLessThan(100 * text.length + 400_000);
}

describe.each(parsers)("%s", (_, parse, ...samples) => {
  test("that are damaged crash nothing", () => {
    fc.assert(
      fc.property(damaged(samples), (text) => expectBounded(text, parse(text))),
      { numRuns },
    );
  });

  test("of any length take no long time", () => {
    for (const sample of samples) {
      for (const text of stretched(sample))
        expect(() => withoutHanging(() => parse(text)), JSON.stringify(text.slice(0, 80))).not.toThrow();
    }
  });
});

describe("probe replies", () => {
  const samples = [
    "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 302 Found\r\nLocation: /a\r\n b\r\nContent-Length: 2\r\n\r\nok",
    "HTTP/1.1 200 OK\nTransfer-Encoding: chunked\n\n2;x\r\nok\r\n0\r\nA: b\r\n\r\n",
  ];

  async function expectVerdict(text: string) {
    const incoming = ReadableStream.from([Buffer.from(text)]);
    await readReply(incoming)
      .then((reply) => reply.readBody())
      .then(
        (body) => expect(body.length).toBeLessThanOrEqual(10_240),
        (error: Error) =>
          expect([codeOf(error), error.message.length < 2000]).toEqual([
            expect.stringMatching(/^(MALFORMED|EOF)$/),
            true,
          ]),
      );
  }

  test("that are damaged give a short body or a short refusal", async () => {
    await fc.assert(fc.asyncProperty(damaged(samples), expectVerdict), { numRuns });
  });

  test("of any length do too", async () => {
    for (const sample of samples) for (const text of stretched(sample)) await expectVerdict(text);
  });
});
