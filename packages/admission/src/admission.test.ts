import { createVirtualClock } from "@kubelet-ts/base/testing";
import { abortable } from "@kubelet-ts/base";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { CONFIG_ANNOTATIONS, type KubeNode, type Pod } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { createAdmission, type AdmissionOptions } from "./admission.ts";
import { totalDemand } from "./resources.ts";

const { signal } = new AbortController();
const CRITICAL = { priority: 2_000_000_000 };

function setUp(options: Partial<AdmissionOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const events = createRecordedEvents();
  const node: KubeNode = {
    metadata: { name: "node", labels: { zone: "a" } },
    status: { allocatable: { cpu: "2", memory: "4Gi", pods: "3", "example.com/gpu": "1" } },
  };
  const evict = vi.fn();
  const woken: string[] = [];
  const admission = createAdmission({ node: () => node, evict, events, host, clock, ...options });
  admission.onRelease((uid) => woken.push(uid));
  const admit = async (pod: Pod) => {
    const outcome = await admission.admit(pod, signal);
    return outcome.kind === "rejected" ? outcome.verdict.reason : outcome.kind;
  };
  return { admission, admit, node, evict, woken, events, host, clock };
}

const asking = (name: string, requests: Record<string, string>, spec = {}) =>
  makePod(name, { containers: [makeContainer("main", { resources: { requests } })], ...spec });
const listening = (name: string, port: object) =>
  makePod(name, { containers: [makeContainer("main", { ports: [{ containerPort: 80, hostPort: 80, ...port }] })] });

describe("room", () => {
  test("a pod that does not fit is rejected with the numbers, as an event too", async () => {
    const { admission, events } = setUp();
    admission.adopt(asking("a", { cpu: "1500m" }));
    const verdict = {
      reason: "OutOfcpu",
      message: "Node didn't have enough resource: cpu, requested: 600, used: 1500, capacity: 2000",
    };
    expect(await admission.admit(asking("b", { cpu: "600m" }), signal)).toEqual({ kind: "rejected", verdict });
    expect(events.all).toMatchObject([{ type: "Warning", about: { name: "b" }, ...verdict }]);
  });

  test.each([
    [{ memory: "5Gi" }, "OutOfmemory"],
    [{ "hugepages-2Mi": "2Mi" }, "OutOfhugepages-2Mi"],
    [{ "example.com/gpu": "2" }, "OutOfexample.com/gpu"],
    [{ "example.com/licence": "2" }, "admitted"],
    [{ cpu: "2", memory: "4Gi" }, "admitted"],
  ])("a request of %o is %s", async (requests, outcome) => {
    expect(await setUp().admit(asking("a", requests))).toBe(outcome);
  });

  test("pods that arrive together cannot share one place", async () => {
    const { admit } = setUp();
    const outcomes = await Promise.all(["a", "b", "c", "d"].map((name) => admit(makePod(name))));
    expect(outcomes).toEqual(["admitted", "admitted", "admitted", "OutOfpods"]);
  });

  test("an adopted pod is never judged, and an overcommitted node still takes a pod that asks for nothing", async () => {
    const { admission, admit } = setUp();
    const running = asking("a", { cpu: "9" }, { nodeSelector: { zone: "gone" } });
    admission.adopt(running);
    expect([await admit(running), await admit(makePod("b"))]).toEqual(["admitted", "admitted"]);
  });

  test.each([
    [{}, {}, "NodePorts"],
    [{ hostIP: "10.0.0.1" }, {}, "NodePorts"],
    [{}, { hostIP: "10.0.0.1", protocol: "TCP" }, "NodePorts"],
    [{ hostIP: "10.0.0.1" }, { hostIP: "10.0.0.2" }, "admitted"],
    [{}, { protocol: "UDP" }, "admitted"],
    [{ hostPort: 0 }, { hostPort: 0 }, "admitted"],
  ])("beside host port %o, %o is %s", async (first, second, outcome) => {
    const { admit } = setUp();
    await admit(listening("a", first));
    expect(await admit(listening("b", second))).toBe(outcome);
  });

  test("a successor waits for its predecessor's room, and a later pod cannot take it", async () => {
    const { admission, admit, woken, events } = setUp();
    await admit(asking("old", { cpu: "2" }));
    admission.leaving("uid-old");
    expect(await admit(asking("new", { cpu: "2" }))).toBe("waiting");
    expect(await admit(asking("new", { cpu: "2" }))).toBe("waiting");
    expect(events.all).toMatchObject([{ type: "Normal", reason: "WaitingForResources", about: { name: "new" } }]);
    admission.release("uid-old");
    expect(woken).toEqual(["uid-new"]);
    expect(await admit(asking("late", { cpu: "1" }))).toBe("OutOfcpu");
    expect(await admit(asking("new", { cpu: "2" }))).toBe("admitted");
  });

  test("a successor waits for a host port too, and gives up its place when it is deleted", async () => {
    const { admission, admit } = setUp();
    await admit(listening("old", {}));
    admission.leaving("uid-old");
    expect(await admit(listening("new", {}))).toBe("waiting");
    admission.leaving("uid-new");
    admission.release("uid-old");
    expect(await admit(listening("next", {}))).toBe("admitted");
  });

  test("no order of arrivals, resizes and departures reserves more than the node has", async () => {
    const step = fc.record({
      action: fc.constantFrom("admit", "admit", "resize", "leaving", "release"),
      name: fc.constantFrom("a", "b", "c", "d", "critical"),
      millicores: fc.integer({ min: 0, max: 2200 }),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
        const { admission } = setUp();
        for (const { action, name, millicores } of steps) {
          const pod = asking(name, { cpu: `${millicores}m` }, name === "critical" ? CRITICAL : {});
          if (action === "admit") await admission.admit(pod, signal);
          else if (action === "resize") admission.resize(pod);
          else admission[action](pod.metadata.uid);
          expect(totalDemand(admission.reserved(), "cpu")).toBeLessThanOrEqual(2000n);
          expect(admission.reserved().length).toBeLessThanOrEqual(3);
        }
      }),
    );
  });
});

describe("preemption", () => {
  test("a critical pod evicts once, and starts when its victim has gone", async () => {
    const { admission, admit, evict, woken, events } = setUp();
    await admit(asking("small", { cpu: "500m" }));
    await admit(asking("large", { cpu: "1500m" }));
    const critical = asking("critical", { cpu: "1" }, CRITICAL);
    expect([await admit(critical), await admit(critical)]).toEqual(["waiting", "waiting"]);
    expect(evict.mock.calls).toMatchObject([
      ["uid-large", { reason: "Preempting", condition: { type: "DisruptionTarget" } }],
    ]);
    expect(events.all).toMatchObject([{ about: { name: "large" }, reason: "Preempting" }]);
    admission.release("uid-large");
    expect(woken).toEqual(["uid-critical"]);
    expect(await admit(critical)).toBe("admitted");
  });

  test("nobody is evicted for a pod that could not run anyway", async () => {
    const { admit, evict } = setUp();
    await admit(asking("a", { cpu: "1" }));
    await admit(asking("peer", { cpu: "1" }, CRITICAL));
    expect(await admit(asking("b", { cpu: "2" }, CRITICAL))).toBe("UnexpectedAdmissionError");
    expect(await admit(asking("c", { cpu: "1" }, { ...CRITICAL, nodeSelector: { zone: "b" } }))).toBe("NodeAffinity");
    expect(evict).not.toHaveBeenCalled();
  });
});

describe("the Node", () => {
  test("is fetched afresh before a rejection for its labels, and only then", async () => {
    const refreshNode = vi.fn(async () => (node.metadata!.labels = { zone: "b" }));
    const { admit, node } = setUp({ refreshNode });
    await admit(makePod("a"));
    expect(refreshNode).not.toHaveBeenCalled();
    expect(await admit(makePod("b", { nodeSelector: { zone: "b" } }))).toBe("admitted");
  });

  test("is judged by its last copy when the API server hangs", async () => {
    const { admit, clock } = setUp({ refreshNode: (limit) => abortable(new Promise(() => {}), limit) });
    expect(await clock.drive(admit(makePod("a", { nodeSelector: { zone: "b" } })))).toBe("NodeAffinity");
  });

  test("a pod that is deleted during the fetch gets no verdict and no reservation", async () => {
    const deletion = new AbortController();
    const { admission, events } = setUp({ refreshNode: async () => deletion.abort(new Error("deleted")) });
    await expect(admission.admit(makePod("a", { nodeName: "other" }), deletion.signal)).rejects.toThrow("deleted");
    expect([events.all, admission.reserved()]).toEqual([[], []]);
  });

  test.each([
    [undefined, "TaintToleration"],
    [{ operator: "Exists" }, "admitted"],
    [{ key: "k", value: "v" }, "admitted"],
    [{ key: "k", value: "other" }, "TaintToleration"],
    [{ key: "k", operator: "Exists", effect: "NoSchedule" }, "TaintToleration"],
  ])("with a NoExecute taint and the toleration %o: %s", async (toleration, outcome) => {
    const { admit, node } = setUp();
    node.spec = {
      taints: [
        { key: "k", value: "v", effect: "NoExecute" },
        { key: "soft", effect: "NoSchedule" },
      ],
    };
    expect(await admit(makePod("a", { tolerations: toleration && [toleration] }))).toBe(outcome);
    expect(await admit(makePod("static", {}, { annotations: { [CONFIG_ANNOTATIONS.source]: "file" } }))).toBe(
      "admitted",
    );
  });

  test.each([
    [[{ matchExpressions: [{ key: "zone", operator: "In", values: ["a", "b"] }] }], "admitted"],
    [[{ matchExpressions: [{ key: "zone", operator: "NotIn", values: ["a"] }] }], "NodeAffinity"],
    [[{ matchExpressions: [{ key: "constructor", operator: "Exists" }] }], "NodeAffinity"],
    [[{ matchExpressions: [{ key: "rack", operator: "Gt", values: ["9"] }] }], "admitted"],
    [[{ matchExpressions: [{ key: "zone", operator: "Lt", values: ["9"] }] }], "NodeAffinity"],
    [[{}], "NodeAffinity"],
    [[{}, { matchFields: [{ key: "metadata.name", operator: "In", values: ["node"] }] }], "admitted"],
  ])("with the affinity terms %j: %s", async (nodeSelectorTerms, outcome) => {
    const { admit, node } = setUp();
    node.metadata!.labels!.rack = "10";
    const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
    expect(await admit(makePod("a", { affinity }))).toBe(outcome);
  });
});

describe("what the machine cannot give", () => {
  const appArmor = { securityContext: { appArmorProfile: { type: "RuntimeDefault" } } };
  const strictGroups = { securityContext: { supplementalGroupsPolicy: "Strict" } };
  const annotated = (profile: string) => ({
    annotations: { "container.apparmor.security.beta.kubernetes.io/main": profile },
  });

  test.each([
    [{ os: { name: "windows" } }, {}, "PodOSNotSupported"],
    [{}, { labels: { "kubernetes.io/os": "windows" } }, "PodOSSelectorNodeLabelDoesNotMatch"],
    [{ nodeName: "other" }, {}, "NodeName"],
    [{ securityContext: { sysctls: [{ name: "kernel.msgmax", value: "1" }] } }, {}, "SysctlForbidden"],
    [strictGroups, {}, "SupplementalGroupsPolicyNotSupported"],
    [appArmor, {}, "AppArmor"],
    [{}, annotated("localhost/web"), "AppArmor"],
    [appArmor, annotated("unconfined"), "admitted"],
  ])("%j %j is %s", async (spec, metadata, outcome) => {
    expect(await setUp().admit(makePod("a", spec, metadata))).toBe(outcome);
  });

  test("a machine that has the feature takes the pod", async () => {
    const { admit, host, node } = setUp();
    host.put("/sys/kernel/security/apparmor/profiles", "");
    host.put("/sys/module/apparmor/parameters/enabled", "Y\n");
    node.status!.features = { supplementalGroupsPolicy: true };
    expect([await admit(makePod("a", appArmor)), await admit(makePod("b", strictGroups))]).toEqual([
      "admitted",
      "admitted",
    ]);
  });

  test("an added check sees the other pods and can refuse", async () => {
    const { admission, admit } = setUp();
    admission.add((_, others) => (others.length > 0 ? { reason: "Evicted", message: "pressure" } : undefined));
    expect([await admit(makePod("a")), await admit(makePod("b"))]).toEqual(["admitted", "Evicted"]);
  });
});

describe("resize", () => {
  const cpuOf = (pod: Pod) => pod.spec.containers[0]!.resources!.requests!.cpu;

  test("one that is deferred keeps the old resources, and is woken when a neighbour shrinks", () => {
    const { admission, woken } = setUp();
    admission.adopt(asking("a", { cpu: "500m" }));
    admission.adopt(asking("b", { cpu: "1" }));
    const grown = asking("a", { cpu: "1500m" }, { activeDeadlineSeconds: 5 });
    const outcome = admission.resize(grown);
    expect(outcome).toMatchObject({ kind: "deferred", pod: { spec: { activeDeadlineSeconds: 5 } } });
    expect(cpuOf(outcome.pod)).toBe("500m");
    admission.resize(asking("b", { cpu: "500m" }));
    expect(woken).toEqual(["uid-a"]);
    expect(admission.resize(grown)).toEqual({ kind: "accepted", pod: grown });
  });

  test("room is offered to the deferred pod of the highest priority first", () => {
    const { admission, woken } = setUp();
    admission.adopt(asking("large", { cpu: "1500m" }));
    for (const priority of [1, 2]) {
      admission.adopt(asking(`p${priority}`, { cpu: "100m" }, { priority }));
      admission.resize(asking(`p${priority}`, { cpu: "1500m" }, { priority }));
    }
    admission.release("uid-large");
    expect(woken).toEqual(["uid-p2", "uid-p1"]);
  });

  test("one beyond the node is infeasible, and shrinking is always possible", () => {
    const { admission } = setUp();
    admission.adopt(asking("a", { cpu: "5" }));
    expect(admission.resize(asking("a", { cpu: "6" }))).toMatchObject({
      kind: "infeasible",
      message: "Node didn't have enough capacity: cpu, requested: 6000, capacity: 2000",
    });
    expect(admission.resize(asking("a", { cpu: "4" })).kind).toBe("accepted");
  });

  test("a restart does not grant one that was refused", () => {
    const { admission } = setUp();
    const pod = asking("a", { cpu: "3" });
    const status = { name: "main", image: "", imageID: "", ready: true, restartCount: 0 };
    pod.status = { containerStatuses: [{ ...status, allocatedResources: { cpu: "1" } }] };
    admission.adopt(pod);
    const outcome = admission.resize(pod);
    expect([outcome.kind, cpuOf(outcome.pod)]).toEqual(["infeasible", "1"]);
  });
});
