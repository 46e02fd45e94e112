import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";
import { bundledLicences } from "./bundled-licences.ts";

const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };

// One bundle loads faster and takes less memory than a tree of modules. What is imported lazily stays in chunks.
export default defineConfig({
  entry: { main: "src/system/main.ts" },
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  clean: true,
  silent: true,
  define: { KUBELET_TS_VERSION: JSON.stringify(version) },
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  esbuildPlugins: [bundledLicences],
  esbuildOptions(options) {
    options.conditions = ["@kubelet-ts/source"];
    // V8 keeps a module's text in memory, at two bytes a character unless it is all ASCII.
    options.minifyWhitespace = true;
    options.legalComments = "linked";
  },
});
