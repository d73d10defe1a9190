// Copies the parts of libraries that the page uses into its vendor folder, with their licences.
// The copy is committed, so that running or installing the project needs no Node.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

import { writeOrCheck } from "./write_or_check.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const VENDOR = join(ROOT, "services/gateway/paigow_gateway/page/vendor");
const ENTRY_OF_PACKAGE = {
  "@noble/hashes": 'export { sha256, sha512 } from "@noble/hashes/sha2.js";\n',
  "@noble/ed25519": 'export { hashes, Point, verify } from "@noble/ed25519";\n',
  pbf: 'export { PbfReader } from "pbf";\n',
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
  const stem = name.replace("@", "").replace("/", "_");
  return [
    // The "!" keeps the licence in the bundle that browsers are sent.
    [`${stem}.js`, `${header}/*!\n${licence}\n*/\n${bundle.outputFiles[0].text}`],
    [`${stem}.d.ts`, header + entry],
    [`${stem}.LICENSE`, licence],
  ];
}

writeOrCheck(VENDOR, Object.entries(ENTRY_OF_PACKAGE).flatMap(vendoredFiles), "vendor");
