import { expect, test } from "vitest";
import { locate } from "./images.ts";

test.each([
  ["busybox", "http://127.0.0.1:5000/v2/library/busybox/", "latest"],
  ["team/app:2", "http://127.0.0.1:5000/v2/team/app/", "2"],
  ["registry.k8s.io/pause:dev", "http://127.0.0.1:5000/v2/pause/", "dev"],
  ["127.0.0.1:5001/app:1", "http://127.0.0.1:5001/v2/app/", "1"],
])("%s is pushed to where containerd will look for it", (reference, repository, tag) => {
  expect(locate(reference)).toEqual({ repository: new URL(repository), tag });
});
