import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and exceptions must stay text. Build elements with h().",
        })),
      ],
    },
  },
  // The browser tests run these as the bodies of functions.
  { files: ["src/test/resources/**"], languageOptions: { sourceType: "script" } },
];
