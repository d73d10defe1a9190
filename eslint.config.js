import js from "@eslint/js";
import globals from "globals";

const PAGE = "services/gateway/paigow_gateway/page";
const insecure = "Friends join over plain HTTP, where browsers withhold this.";
const markup = "Players' text must stay text: build nodes with ui/dom.js.";

export default [
  { ignores: ["*", "!services", ".*", `${PAGE}/vendor`, `${PAGE}/bundle`] },
  {
    files: [`${PAGE}/**/*.js`],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-console": "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // These exist on `window`, so a missing import would otherwise pass every check.
      "no-restricted-globals": ["error", "close", "event", "history", "name", "open", "status"],
      "no-restricted-properties": [
        "error",
        { object: "crypto", property: "subtle", message: insecure },
        { object: "crypto", property: "randomUUID", message: insecure },
        { property: "innerHTML", message: markup },
        { property: "outerHTML", message: markup },
        { property: "insertAdjacentHTML", message: markup },
      ],
    },
  },
];
