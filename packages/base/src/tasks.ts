import { createScope, untilAborted, type Service } from "./scope.ts";

/** A changing set of tasks with one owner. */
export interface Tasks extends Service {
  /**
   * Starts a task, or holds it until `run` is called. A task that throws before it is cancelled is a fault: the others
   * are cancelled and `run` rejects. Tasks offered after the end are dropped.
   */
  spawn(task: (signal: AbortSignal) => Promise<void>): void;
}

export function createTasks(): Tasks {
  type Task = (signal: AbortSignal) => Promise<void>;
  const held: Task[] = [];
  const running = new Set<Promise<void>>();
  let start = (task: Task): void => void held.push(task);

  return {
    spawn: (task) => start(task),
    async run(signal) {
      const scope = createScope(signal);
      const faults: unknown[] = [];
      const supervise = async (task: Task): Promise<void> => {
        try {
          await task(scope.signal);
        } catch (error) {
          if (scope.signal.aborted) return;
          faults.push(error);
          scope.cancel(error);
        }
      };
      start = (task) => {
        if (scope.signal.aborted) return;
        const ended = supervise(task).then(() => void running.delete(ended));
        running.add(ended);
      };
      for (const task of held.splice(0)) start(task);
      await untilAborted(scope.signal);
      await Promise.all(running);
      if (faults.length > 0) throw faults[0];
    },
  };
}

/** One service made of several. The first fault cancels the rest, and is thrown once all have ended. */
export function runTogether(...services: readonly Service[]): Service {
  return {
    run(signal) {
      const tasks = createTasks();
      for (const service of services) tasks.spawn((scoped) => service.run(scoped));
      return tasks.run(signal);
    },
  };
}
