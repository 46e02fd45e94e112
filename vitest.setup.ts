import fc from "fast-check";

// Property-based tests are seeded, so that a failure repeats. FAST_CHECK_SEED explores other inputs.
fc.configureGlobal({ seed: Number(process.env["FAST_CHECK_SEED"] ?? 1) });
