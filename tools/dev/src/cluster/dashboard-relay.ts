// Runs inside a cluster, and so ends with it. Its parent hands it a socket that listens on the host's loopback.
import { connect, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { facts } from "./facts.ts";

process.once("message", (_, listener) => {
  (listener as Server).on("connection", (client: Socket) => {
    pipeline(client, connect(facts.dashboardPort, "127.0.0.1"), client, () => {});
  });
  process.send?.("listening");
});
