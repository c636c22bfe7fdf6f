import { defineConfig } from "@playwright/test";

import { launchOptions, target } from "./tests/support/programs.js";

export default defineConfig({
  testDir: "tests",
  outputDir: `${target}/viewer/results`,
  reporter: "list",
  forbidOnly: true,
  workers: 2,
  // Generous, so that a busy machine fails nothing.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, viewport: { width: 1280, height: 720 }, screenshot: "only-on-failure" },
});
