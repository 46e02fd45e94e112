import { until } from "@kubelet-ts/dev/cluster";
import { AuthorizationV1Api, RbacAuthorizationV1Api } from "@kubernetes/client-node";
import { core, kubeConfig } from "./api.ts";
import type { Caller } from "./kubelet-client.ts";
import type { TestNamespace } from "./namespace.ts";

const rbac = kubeConfig.makeApiClient(RbacAuthorizationV1Api);
const reviews = kubeConfig.makeApiClient(AuthorizationV1Api);

/** A new service account with one right on nodes: `get proxy` lets it `get` `nodes/proxy`. */
export async function accountThatMay({ name: namespace }: TestNamespace, right: string): Promise<Caller> {
  const [verb = "", subresource] = right.split(" ");
  const name = `${verb}-${subresource}`;
  const metadata = { name: `${namespace}-${name}` };
  await core.createNamespacedServiceAccount({ namespace, body: { metadata: { name } } });
  const rules = [{ apiGroups: [""], verbs: [verb], resources: [`nodes/${subresource}`] }];
  await rbac.createClusterRole({ body: { metadata, rules } });
  const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", ...metadata };
  const subjects = [{ kind: "ServiceAccount", namespace, name }];
  await rbac.createClusterRoleBinding({ body: { metadata, roleRef, subjects } });

  // A kubelet that asked too soon would remember the refusal.
  const user = `system:serviceaccount:${namespace}:${name}`;
  const body = { spec: { user, resourceAttributes: { verb, resource: "nodes", subresource } } };
  await until(`the right to ${right}`, async () => (await reviews.createSubjectAccessReview({ body })).status?.allowed);
  const request = { namespace, name, body: { spec: { audiences: [] } } };
  return { token: (await core.createNamespacedServiceAccountToken(request)).status?.token };
}
