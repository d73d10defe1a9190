// Copies the part of @noble/hashes that the page uses into its vendor folder, with the licence.
// The copy is committed, so that running or installing the project needs no Node.
// With --check it writes nothing, and fails if the copy is out of date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { buildSync } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const VENDOR = join(ROOT, "services/gateway/paigow_gateway/page/vendor");
const PACKAGE = "@noble/hashes";
const ENTRY = `export { sha256 } from "${PACKAGE}/sha2.js";\n`;

const read = (...parts) => readFileSync(join(...parts), "utf8");

function vendoredFiles() {
  const installed = join(ROOT, "node_modules", PACKAGE);
  const { version } = JSON.parse(read(installed, "package.json"));
  const licence = read(installed, "LICENSE");
  const header = `// Generated from ${PACKAGE} ${version} by scripts/vendor.js. Do not edit.\n`;
  // The package's own modules are six times the size, since they hold other hashes too.
  const bundle = buildSync({
    stdin: { contents: ENTRY, resolveDir: ROOT },
    absWorkingDir: ROOT,
    preserveSymlinks: true,
    bundle: true,
    format: "esm",
    target: "es2022",
    write: false,
  });
  return {
    // Browsers are sent only this file, so it carries the licence too.
    "noble_hashes.js": `${header}/*\n${licence}\n*/\n${bundle.outputFiles[0].text}`,
    "noble_hashes.d.ts": header + ENTRY,
    "noble_hashes.LICENSE": licence,
  };
}

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
for (const [name, text] of Object.entries(vendoredFiles())) {
  const path = join(VENDOR, name);
  if (existsSync(path) && read(path) === text) continue;
  if (check) {
    console.error(`Out of date: ${name}. Run \`npm ci && npm run vendor\`.`);
    process.exitCode = 1;
  } else {
    mkdirSync(VENDOR, { recursive: true });
    writeFileSync(path, text);
  }
}
