// Builds the bundles that load only when they are needed: one for each folder of the page that has
// an index.js. The modules that they share with the first bundle are not copied, since they hold
// state: they come from its exports. A module of another such folder is copied, so must hold none.

import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";

import { build } from "esbuild";

function takeFromMain(page, folders) {
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^\/main\.js$/ }, () => ({ path: "./main.js", external: true }));
    bundler.onLoad({ filter: /\.js$/ }, async ({ path }) => {
      const name = relative(page, path);
      if (folders.includes(name.split(sep)[0])) return undefined;
      const alone = await build({ entryPoints: [path], format: "esm", metafile: true, write: false });
      const [{ exports }] = Object.values(alone.metafile.outputs);
      const uses = exports.map((one) => `export const ${one} = /* @__PURE__ */ take("${one}");`);
      const source = `import { "${name}" as shared } from "/main.js";`;
      return { contents: [source, "const take = (name) => shared[name];", ...uses].join("\n") };
    });
  };
  return { name: "take from main", setup };
}

/** Returns each one's folder, its text, and the digest by which the first bundle knows it. */
export function bundlesOnDemand(page, options) {
  const folders = readdirSync(page).filter((folder) => existsSync(join(page, folder, "index.js")));
  const built = async (path, more) =>
    (await build({ ...options, entryPoints: [path], ...more })).outputFiles[0].text;

  async function bundle(folder) {
    const plugins = [takeFromMain(page, folders)];
    let text = await built(join(page, folder, "index.js"), { plugins });
    // The styles come in the script, so that a screen never shows without them.
    const sheet = join(page, folder, "styles.css");
    if (existsSync(sheet))
      text += `export const styles = ${JSON.stringify(await built(sheet, { banner: {} }))};\n`;
    const digest = createHash("sha256").update(text).digest("hex").slice(0, 16);
    return { folder, text: `${text}export const digest = "${digest}";\n`, digest };
  }
  return Promise.all(folders.sort().map(bundle));
}
