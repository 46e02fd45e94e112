import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "@kubelet-ts/dev/cluster";
import { chromium, type Page } from "playwright-core";
import { onTestFinished } from "vitest";

/** Chromium would otherwise call its maker, whom a cluster cannot reach. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export interface Browser {
  readonly page: Page;
  /** The errors of scripts, and what the content security policy refused. */
  readonly errors: readonly string[];
  /** Saves the page in light and in dark, if `SCREENSHOTS` names a folder. */
  photograph(name: string): Promise<void>;
}

/** The Chromium that `CHROMIUM` names, or else the one on PATH. It closes with the test. */
export async function openBrowser(): Promise<Browser> {
  const lookUp =
    'command -v chromium || command -v chromium-browser || { echo "install Chromium, or set CHROMIUM" >&2; exit 1; }';
  const executablePath = process.env["CHROMIUM"] ?? (await run(["sh", "-c", lookUp])).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(90_000);
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (line) => /Content Security Policy/i.test(line.text()) && errors.push(line.text()));
  return {
    page,
    errors,
    async photograph(name) {
      const folder = process.env["SCREENSHOTS"];
      if (!folder) return;
      mkdirSync(folder, { recursive: true });
      for (const colorScheme of ["dark", "light"] as const) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
      }
    },
  };
}
