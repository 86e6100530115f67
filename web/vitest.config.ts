// Runs the SDK's tests, the browser tests and the tests of the docs.
import { defaultServerConditions } from "vite";
import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  // This condition resolves `@throng/client` to its source, so the SDK needs no build first.
  ssr: { resolve: { conditions: ["throng-source", ...defaultServerConditions] } },
  test: {
    include: ["{client,studio,viewer}/test/**/*.test.ts", "{docs,e2e}/**/*.test.ts"],
    exclude: [
      ...configDefaults.exclude,
      ...(process.env.THRONG_SLOW === "1" ? [] : ["e2e/limits/slow/**"]),
    ],
    globalSetup: ["client/test/vectors/generate.ts"],
    // One file's waiting is another's turn. With more, servers and browsers starve each other.
    maxWorkers: 2,
    // Playwright and the vectors are then loaded once a worker. Each test puts back what it stubs.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
