import { kubectl } from "../harness/index.ts";

interface Schema {
  readonly $ref?: string;
  readonly allOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
}

/** Every field of the Pod spec that has none beneath it, such as `containers.ports.name`. A map is one field. */
export async function podSpecFields(): Promise<string[]> {
  const document = await kubectl("get", "--raw=/openapi/v3/api/v1");
  const { schemas } = (JSON.parse(document) as { components: { schemas: Record<string, Schema> } }).components;
  function fieldsOf(schema: Schema, path: readonly string[]): string[] {
    const name = schema.$ref?.split("/").at(-1);
    const inner = name ? schemas[name] : (schema.items ?? schema.allOf?.[0]);
    if (inner) return fieldsOf(inner, path);
    if (!schema.properties) return [path.join(".")];
    return Object.entries(schema.properties).flatMap(([key, member]) => fieldsOf(member, [...path, key]));
  }
  return fieldsOf({ $ref: "io.k8s.api.core.v1.PodSpec" }, []);
}

/** Whether the field has a value, in any item of the lists on its way. */
export function setsField(value: unknown, field: string): boolean {
  if (Array.isArray(value)) return value.some((item) => setsField(item, field));
  if (field === "") return value !== undefined;
  const [name = "", ...rest] = field.split(".");
  return typeof value === "object" && value !== null && setsField(Reflect.get(value, name), rest.join("."));
}
