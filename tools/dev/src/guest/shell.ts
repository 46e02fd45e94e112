import { join } from "node:path";
import { shellWords, type Argv } from "../processes.ts";

export const shellPrograms: Readonly<Record<string, string>> = { ssh: "openssh-client", socat: "socat" };

function ssh(folder: string, options: Readonly<Record<string, string>>, ...args: string[]): Argv {
  const all = { ControlPath: join(folder, "shell"), BatchMode: "yes", ...options };
  return ["ssh", "-F", "none", ...Object.entries(all).map(([name, value]) => `-o${name}=${value}`), ...args];
}

/** A serial port carries one connection. This holds it for as long as the guest runs, and every command shares it. */
export function connectionCommand(folder: string): Argv {
  const options = {
    ProxyCommand: `socat - UNIX-CONNECT:${join(folder, "port")},retry=100,interval=0.1`,
    ControlMaster: "yes",
    StreamLocalBindUnlink: "yes",
    PreferredAuthentications: "none",
    StrictHostKeyChecking: "no",
    UserKnownHostsFile: "/dev/null",
  };
  return ssh(folder, options, "-N", "root@guest");
}

/** The command line that runs `command` in a guest, as root. */
export function shellCommand(folder: string, command: readonly string[], terminal = false): Argv {
  const options = { ProxyCommand: "false", LogLevel: "error", RequestTTY: terminal ? "force" : "no" };
  return ssh(folder, options, "root@guest", shellWords(command));
}

/** Adds port forwardings, in ssh's `-L` and `-R` forms, to the connection. One that it has already is fine. */
export function forwardCommand(folder: string, forwardings: readonly string[]): Argv {
  return ssh(folder, {}, "-O", "forward", ...forwardings, "root@guest");
}
