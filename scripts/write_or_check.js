import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

/** Writes generated files. With --check it writes nothing, and fails if any is out of date. */
export function writeOrCheck(folder, files, npmScript) {
  const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
  for (const [name, text] of files) {
    const path = join(folder, name);
    if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
    if (check) {
      console.error(`Out of date: ${name}. Run \`npm ci && npm run ${npmScript}\`.`);
      process.exitCode = 1;
    } else {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, text);
    }
  }
}
