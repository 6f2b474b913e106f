import js from "@eslint/js";

const AS_TEXT = "Users' text must stay text: build elements with make().";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names, and checks this
      "eqeqeq": "error",
      "max-len": ["error", { code: 100, ignoreRegExpLiterals: true }],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => {
          return { property, message: AS_TEXT };
        }),
      ],
    },
  },
];
