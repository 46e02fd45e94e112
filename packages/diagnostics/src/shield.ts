import { messageOf, type Logger } from "@kubelet-ts/base";

type Hook = (...news: unknown[]) => unknown;

/**
 * The same tree of observers, none of which can throw. The parts call them in the midst of their work, where a bug in a
 * metric would fail a pod's step or end the agent. An observer that keeps failing in one way is logged once.
 * Shield each tree before joining them, so that one's failure does not keep the news from the next.
 */
export function shieldObservers<Tree extends object>(observers: Tree, logger: Logger): Tree {
  const lastProblems = new Map<string, string>();

  const shieldHook =
    (hook: Hook, name: string): Hook =>
    (...news) => {
      try {
        const ending = hook(...news);
        return typeof ending === "function" ? shieldHook(ending as Hook, name) : ending;
      } catch (error) {
        if (lastProblems.get(name) !== messageOf(error)) logger.error("An observer has failed", error, { name });
        lastProblems.set(name, messageOf(error));
        // The caller may be expecting a function to tell of the end.
        return () => {};
      }
    };

  function shieldAll(node: unknown, name: string): unknown {
    if (typeof node === "function") return shieldHook(node as Hook, name);
    if (typeof node !== "object" || node === null) return node;
    return Object.fromEntries(
      Object.entries(node).map(([key, each]) => [key, shieldAll(each, name ? `${name}.${key}` : key)]),
    );
  }

  return shieldAll(observers, "") as Tree;
}
