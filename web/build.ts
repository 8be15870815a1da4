// Writes the site to dist/.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";

const messages = execFileSync(
  "cargo",
  `build --locked -p fourline-wasm --profile web --target ${TARGET} --message-format json-render-diagnostics`.split(
    " ",
  ),
  {
    env: { ...process.env, RUSTFLAGS: `${process.env.RUSTFLAGS ?? ""} -C target-feature=+simd128` },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  },
);
const engine = messages
  .trim()
  .split("\n")
  .flatMap((line): string[] => JSON.parse(line).filenames ?? [])
  .find((file) => file.endsWith(".wasm"));
if (!engine) throw new Error("cargo made no WebAssembly");

rmSync("dist", { recursive: true, force: true });
cpSync("static", "dist", { recursive: true });
cpSync(engine, "dist/fourline.wasm");
cpSync("../crates/core/src/book/7x6.book", "dist/7x6.book");
const common = { bundle: true, minify: true, outdir: "dist", target: "es2022" };
buildSync({ ...common, entryPoints: { page: "src/main.ts", style: "src/style.css", engine: "src/workers/engine.ts" } });

const files = readdirSync("dist").sort();
const version = files.reduce((hash, file) => hash.update(readFileSync(`dist/${file}`)), createHash("sha256"));
buildSync({
  ...common,
  entryPoints: ["src/workers/offline.ts"],
  define: { FILES: JSON.stringify(files), VERSION: JSON.stringify(version.digest("hex")) },
});
