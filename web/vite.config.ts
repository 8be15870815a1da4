// Writes the site to dist/. Each file of a build is in a folder that is named after its contents, so a page can never
// load a part of another build.

import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { build, defineConfig, type Plugin } from "vite";

const PACKAGE = "../bindings/js/dist";
const BUNDLED = [
  "preact",
  "@preact/signals",
  "fflate",
  "idb",
  "valibot",
  "lucide-preact",
  "@fontsource-variable/fredoka",
];

const output = {
  entryFileNames: "assets/[hash]/[name].js",
  chunkFileNames: "assets/[hash]/[name].js",
  assetFileNames: "assets/[hash]/[name][extname]",
};

function checksum(contents: Buffer): string {
  return `sha256-${createHash("sha256").update(contents).digest("base64")}`;
}

async function writeServiceWorker(folder: string): Promise<void> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "index.html")
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((path) => [relative(folder, path).replaceAll(sep, "/"), checksum(readFileSync(path))]);
  const page = readFileSync(join(folder, "index.html"), "utf8");
  const version = checksum(Buffer.from(page + files));
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    define: { FILES: JSON.stringify(files), PAGE: JSON.stringify(page), VERSION: JSON.stringify(version) },
    build: {
      outDir: folder,
      emptyOutDir: false,
      lib: { entry: "src/offline/worker.ts", formats: ["iife"], name: "offline", fileName: () => "offline.js" },
    },
  });
}

function licenceOf(name: string): string {
  const folder = join(name === "fflate" ? "../bindings/js" : ".", "node_modules", name);
  const file = readdirSync(folder).find((one) => one.startsWith("LICENSE")) ?? "LICENSE";
  return `${name}\n\n${readFileSync(join(folder, file), "utf8")}\n`;
}

const finishSite: Plugin = {
  name: "finish-site",
  async writeBundle({ dir: folder = "dist" }) {
    await writeServiceWorker(folder);
    // These are for other sites to copy, so the service worker does not keep them.
    const books = readdirSync(PACKAGE).filter((file) => file.endsWith(".book"));
    for (const file of ["engine.js", "fourline.wasm", ...books]) cpSync(join(PACKAGE, file), join(folder, file));
    writeFileSync(join(folder, "licenses.txt"), BUNDLED.map(licenceOf).join("\n"));
  },
};

export default defineConfig({
  base: "./",
  publicDir: "static",
  plugins: [finishSite],
  build: {
    target: ["es2022", "safari16.4"],
    chunkSizeWarningLimit: 700,
    assetsInlineLimit: (file) => (file.endsWith(".book") ? false : undefined),
    rolldownOptions: { output },
  },
});
