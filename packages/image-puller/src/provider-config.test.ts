import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { loadCredentialProviders } from "./index.ts";

const CONFIG = `apiVersion: kubelet.config.k8s.io/v1
kind: CredentialProviderConfig
providers:
  - name: cloud
    apiVersion: credentialprovider.kubelet.k8s.io/v1
    matchImages: ["*.r.test"]
    defaultCacheDuration: 10m
`;

function load(files: Record<string, string>, configPath = "/conf/a.yaml") {
  const host = createFakeHost({ clock: createVirtualClock() });
  for (const [path, text] of Object.entries({
    ...files,
    "/plugins/cloud": "",
    "/plugins/other": "",
    "/plugins/plain": "",
  }))
    host.put(path, text);
  for (const name of ["cloud", "other"]) host.now.chmod(`/plugins/${name}`, 0o755);
  return loadCredentialProviders({ configPath, binDir: "/plugins", host });
}

test("a folder is read in order, with other files left alone and a BOM and CRLF making no difference", async () => {
  const windows = `\uFEFF${CONFIG.replace("cloud", "other").replaceAll("\n", "\r\n")}`;
  expect(await load({ "/conf/b.yaml": CONFIG, "/conf/a.yml": windows, "/conf/notes.txt": "{" }, "/conf")).toMatchObject(
    {
      kind: "loaded",
      providers: [{ program: "/plugins/other", defaultCacheDuration: "10m" }, { program: "/plugins/cloud" }],
    },
  );
});

test.each([
  [CONFIG.replace("10m", "ten"), ":7: providers[0].defaultCacheDuration must be a duration such as 10m"],
  [CONFIG.replace("cloud", "../sh"), ":4: providers[0].name must be a file name with no slash or space"],
  [CONFIG.replace('"*.r.test"', ""), ":6: providers[0].matchImages must be a list that is not empty"],
  [`${CONFIG}    arg: []\n`, ":8: providers[0].arg is not a known field"],
  [`${CONFIG}    env: [{name: PIN, value: 1234}]\n`, ":8: providers[0].env[0].value must be text"],
  [`${CONFIG}    name: cloud\n`, ":8: providers[0].name is given twice"],
  [
    `${CONFIG}    tokenAttributes: {serviceAccountTokenAudience: a, requireServiceAccount: true}\n`,
    ":8: providers[0].tokenAttributes.cacheType must be Token or ServiceAccount",
  ],
  [CONFIG.replace("cloud", "plain"), ": /plugins/plain is not an executable file"],
  [CONFIG + CONFIG.split("providers:\n")[1], ": a second provider is named cloud"],
  ["", ": must hold exactly one document"],
])("mistake %# is named with its place", async (text, problem) => {
  expect(await load({ "/conf/a.yaml": text })).toEqual({ kind: "invalid", problems: [`/conf/a.yaml${problem}`] });
});

test("a missing file is named", async () => {
  expect(await load({})).toEqual({ kind: "invalid", problems: [expect.stringMatching(/\/conf\/a\.yaml.*ENOENT/)] });
});
