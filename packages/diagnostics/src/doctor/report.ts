import { counted } from "../wording.ts";
import type { Finding } from "./finding.ts";

const LABELS = { ok: "ok", skipped: "-", warning: "WARN", failure: "FAIL" } as const;
const [LABEL_WIDTH, CHECK_WIDTH] = [6, 14];

/** Messages quote files and other programs, which must not be able to steer the terminal or to forge a line. */
function asText(message: string): string {
  return message
    .trim()
    .replaceAll(/\s*\n\s*/g, " ")
    .replaceAll(/[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** One line for each finding, one more for its fix, and a total. */
export function formatFindings(findings: readonly Finding[]): string {
  const lines = findings.flatMap((finding) => [
    LABELS[finding.level].padEnd(LABEL_WIDTH) + finding.check.padEnd(CHECK_WIDTH) + asText(finding.message),
    ...("fix" in finding ? [`${" ".repeat(LABEL_WIDTH + CHECK_WIDTH)}Fix: ${asText(finding.fix)}`] : []),
  ]);
  const totals = (["failure", "warning"] as const).map((wanted) =>
    counted(findings.filter(({ level }) => level === wanted).length, wanted),
  );
  return `${lines.join("\n")}\n\n${totals.join(", ")}\n`;
}
