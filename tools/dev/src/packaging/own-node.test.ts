import { expect, test } from "vitest";
import { librariesToCarry } from "./own-node.ts";

const system = `\tlinux-vdso.so.1 (0x00007f50a7cb5000)
\tlibc.so.6 => /lib/aarch64-linux-gnu/libc.so.6 (0x00007f50a4c1e000)
\t/lib/ld-linux-aarch64.so.1 => /lib64/ld-linux-aarch64.so.1 (0x00007f50a7cb7000)
`;

test("a Node that needs only the C and C++ libraries goes alone", () => {
  expect(librariesToCarry("/usr/bin/node", `${system}\tlibstdc++.so.6 => /lib/libstdc++.so.6 (0x01)\n`)).toEqual([]);
});

test("the libraries beside it go with it, its own C++ library too", () => {
  const own = ["/my cache/bin/../lib/libnode.so.137", "/my cache/bin/../lib/./libstdc++.so.6"];
  const ldd = `${system}\tlibnode.so.137 => ${own[0]} (0x01)\n\tlibstdc++.so.6 => ${own[1]} (0x02)\n`;
  expect(librariesToCarry("/my cache/bin/node", ldd)).toEqual(own);
});

test.each(["/usr/lib/libnode.so.137 (0x01)", "not found"])("a Node whose library is %s is refused", (place) => {
  expect(() => librariesToCarry("/usr/bin/node", `${system}\tlibnode.so.137 => ${place}\n`)).toThrow(
    /libnode\.so\.137/,
  );
});
