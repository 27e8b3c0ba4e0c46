import { defineConfig } from 'vitest/config';

// Apart from `npm test`, because these need the package registry.
export default defineConfig({
  test: {
    include: ['test/install/*.check.ts'],
    testTimeout: 400_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
