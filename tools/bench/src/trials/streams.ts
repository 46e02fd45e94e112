import { spawn } from "node:child_process";
import { stream } from "../cluster/api.ts";
import { container, IDLE, namespace } from "../cluster/pods.ts";
import { warmNode, type Trial } from "./trial.ts";

const MIB = 2 ** 20;
const LINE = "x".repeat(127);
/** With the runtime's prefixes this stays short of the size at which a log is rotated. */
const LOG_BYTES = 7 * MIB;
const EXEC_BYTES = 256 * MIB;

async function mibPerSecond(open: () => AsyncIterable<Uint8Array>, expectedBytes: number): Promise<number> {
  const startMs = performance.now();
  let bytes = 0;
  for await (const chunk of open()) bytes += chunk.length;
  if (bytes !== expectedBytes) throw new Error(`${bytes} of ${expectedBytes} bytes came through`);
  return bytes / MIB / ((performance.now() - startMs) / 1000);
}

/** Both go through the API server, as kubectl's do. */
export const streams: Trial = async (record) => {
  const workload = await warmNode();
  const readinessProbe = { exec: { command: ["test", "-e", "/written"] }, periodSeconds: 2 };
  const script = `yes ${LINE} | head -c ${LOG_BYTES}; sleep 1; touch /written; ${IDLE}`;
  await workload.start(["talker"], () => ({ containers: [container(script, { readinessProbe })] }));
  const exec = ["exec", "talker", "--", "head", "-c", String(EXEC_BYTES), "/dev/zero"];
  for (let round = 0; round < 5; round++) {
    record("logs", await mibPerSecond(() => stream(`/api/v1/namespaces/${namespace}/pods/talker/log`), LOG_BYTES));
    record("exec", await mibPerSecond(() => spawn("kubectl", exec).stdout, EXEC_BYTES));
  }
};
