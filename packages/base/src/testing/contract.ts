/** One rule of a port. The same list runs against the fake and the real thing, under any test runner. */
export interface ContractCase<Subject> {
  readonly name: string;
  /** Throws if the subject breaks the rule. */
  run(subject: Subject): Promise<void>;
}
