import fc from 'fast-check';

// Seeded, so that a failure repeats. TASKGATE_TEST_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.TASKGATE_TEST_SEED ?? 20270102) });
