import { formatTime } from "@kubelet-ts/base";
import { counted, roughly } from "../wording.ts";
import { labelOf, nextTryLabel, nextTryOf, remarkOn, spanOf } from "./labels.ts";
import type { Explanation, Finding, Health, PodExplanation } from "./report.ts";

const WIDTH = 100;
const LABEL_WIDTH = 12;
const BAR_WIDTH = 30;

const HEADLINES: Record<Health, string> = {
  ready: "is ready",
  waiting: "is not ready yet",
  failing: "is in trouble",
  stopping: "is stopping",
  succeeded: "has completed",
  failed: "has failed",
};

/** A pod's words must not move the cursor, change colours or reverse the line. */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (mark) =>
    mark === "\n" ? mark : `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function field(label: string, text: string | undefined): string[] {
  const lines = text ? text.split("\n").flatMap((line) => wrapped(line, WIDTH - LABEL_WIDTH)) : [];
  return lines.map((line, index) => (index === 0 ? `  ${label}` : "").padEnd(LABEL_WIDTH) + line);
}

function titleOf({ container, summary }: Finding): string {
  return (container === undefined ? summary : `Container ${container}: ${summary}`).replaceAll("\n", " ");
}

function findingLines(finding: Finding, nowMs: number): string[] {
  const { sinceMs, error, output, fix } = finding;
  return [
    "",
    titleOf(finding),
    ...field("Since", sinceMs === undefined ? undefined : `${roughly(nowMs - sinceMs)} ago (${formatTime(sinceMs)})`),
    ...field("Error", error),
    ...field(error ? "Output" : "Error", output),
    ...field(nextTryLabel(finding), nextTryOf(finding, nowMs)),
    ...field("Fix", fix),
  ];
}

function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd());
}

function timelineLines({ timeline, adopted }: PodExplanation, nowMs: number): string[] {
  const note = adopted ? ["", "An earlier kubelet began its start, so that part has no timeline."] : [];
  if (timeline.length === 0) return note;
  const { fromMs, lengthMs } = spanOf(timeline, nowMs);
  const columnOf = (atMs: number): number =>
    Math.min(BAR_WIDTH - 1, Math.floor(((atMs - fromMs) / lengthMs) * BAR_WIDTH));
  const rows = timeline.map((step) => {
    const { toMs = nowMs } = step;
    const bar = "·"
      .repeat(columnOf(step.fromMs))
      .padEnd(columnOf(toMs) + 1, "█")
      .padEnd(BAR_WIDTH, "·");
    return [
      labelOf(step),
      `+${roughly(step.fromMs - fromMs)}`.padStart(7),
      roughly(toMs - step.fromMs).padStart(7),
      bar,
      remarkOn(step),
    ];
  });
  return [...note, "", `Timeline (${roughly(lengthMs)})`, ...table(rows)];
}

function podLines(pod: PodExplanation, nowMs: number): string[] {
  const headline = `${pod.namespace}/${pod.name} ${HEADLINES[pod.health]}. It came to this node ${roughly(nowMs - pod.sinceMs)} ago.`;
  return [headline, ...pod.findings.flatMap((finding) => findingLines(finding, nowMs)), ...timelineLines(pod, nowMs)];
}

export function podText({ pods, troubles, atMs }: Explanation): string {
  const aside =
    troubles.length > 0
      ? [
          "",
          "The node has troubles too; `kubelet explain` tells more.",
          ...troubles.map((each) => `  ${titleOf(each)}`),
        ]
      : [];
  return inert(`${[pods.map((pod) => podLines(pod, atMs).join("\n")).join("\n\n"), ...aside].join("\n")}\n`);
}

export function nodeText({ node, troubles, pods, atMs }: Explanation): string {
  const healths = Object.keys(HEADLINES).flatMap((health) => {
    const count = pods.filter((pod) => pod.health === health).length;
    return count > 0 ? `${count} ${health}` : [];
  });
  const census = pods.length > 0 ? `It has ${counted(pods.length, "pod")}: ${healths.join(", ")}.` : "It has no pods.";
  const rows = pods.flatMap(({ namespace, name, health, findings: [first] }) => {
    if (!first) return [];
    return [
      [
        `${namespace}/${name}`,
        health,
        first.sinceMs === undefined ? "" : roughly(atMs - first.sinceMs),
        titleOf(first),
      ],
    ];
  });
  const lines = [
    `The node ${node} has ${troubles.length > 0 ? counted(troubles.length, "trouble") : "no trouble of its own"}. ${census}`,
    ...troubles.flatMap((trouble) => findingLines(trouble, atMs)),
    ...(rows.length > 0
      ? [
          "",
          ...table([["POD", "STATE", "SINCE", "WHY"], ...rows]),
          "",
          "`kubelet explain NAMESPACE/POD` tells more of each.",
        ]
      : []),
  ];
  return inert(`${lines.join("\n")}\n`);
}
