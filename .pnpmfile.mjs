const SOURCE_CONDITION = "@kubelet-ts/source";

/** Takes out of a packed manifest what only has a meaning in this workspace. */
function beforePacking(manifest) {
  const packed = structuredClone(manifest);
  delete packed.scripts;
  delete packed.devDependencies;
  for (const conditions of Object.values(packed.exports ?? {})) delete conditions[SOURCE_CONDITION];
  return packed;
}

export const hooks = { beforePacking };
