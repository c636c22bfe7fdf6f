import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-var": "error",
      "max-lines": ["error", 300],
    },
  },
  { files: ["page/**"], languageOptions: { globals: globals.browser }, rules: { "no-console": "error" } },
  // Tests also hold functions that run in the page.
  { ignores: ["page/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // Playwright reads a fixture's needs from its first parameter, even if it has none.
  { files: ["tests/**"], rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
];
