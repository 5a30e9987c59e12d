import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", ".cache/", "**/.venv/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: ["web/pages/**"], languageOptions: { globals: globals.node } },
  // Tests hand functions to the browser to run.
  { files: ["web/pages/**", "tests/**"], languageOptions: { globals: globals.browser } },
];
