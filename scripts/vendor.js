// Copies the parts of libraries that the page uses into its vendor folder, with their licences.
// The copy is committed, so that running or installing the project needs no Node.
// With --check it writes nothing, and fails if the copy is out of date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { buildSync } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const VENDOR = join(ROOT, "services/gateway/paigow_gateway/page/vendor");
const ENTRY_OF_PACKAGE = {
  "@noble/hashes": 'export { sha256, sha512 } from "@noble/hashes/sha2.js";\n',
  "@noble/ed25519": 'export { hashes, Point, verify } from "@noble/ed25519";\n',
};

const read = (...parts) => readFileSync(join(...parts), "utf8");

function vendoredFiles([name, entry]) {
  const installed = join(ROOT, "node_modules", name);
  const { version } = JSON.parse(read(installed, "package.json"));
  const licence = read(installed, "LICENSE");
  const header = `// Generated from ${name} ${version} by scripts/vendor.js. Do not edit.\n`;
  // The packages' own modules are several times the size, since they do much else.
  const bundle = buildSync({
    stdin: { contents: entry, resolveDir: ROOT },
    absWorkingDir: ROOT,
    preserveSymlinks: true,
    bundle: true,
    minify: true,
    lineLimit: 100,
    legalComments: "none",
    format: "esm",
    target: "es2022",
    write: false,
  });
  const stem = name.slice(1).replace("/", "_");
  return [
    // Browsers are sent only this file, so it carries the licence too.
    [`${stem}.js`, `${header}/*\n${licence}\n*/\n${bundle.outputFiles[0].text}`],
    [`${stem}.d.ts`, header + entry],
    [`${stem}.LICENSE`, licence],
  ];
}

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
for (const [name, text] of Object.entries(ENTRY_OF_PACKAGE).flatMap(vendoredFiles)) {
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
