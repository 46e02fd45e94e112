packages:
  - packages/*
  - apps/*
  - tools/*
  - examples

verifyDepsBeforeRun: false

# Each ships its binary in a platform package, so no install script needs to run.
allowBuilds:
  "@bufbuild/buf": false
  esbuild: false
  koffi: false
  protobufjs: false
