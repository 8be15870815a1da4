// Writes the package to dist/. The WebAssembly, its glue and its types pass through generated/.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const BOOKS = "../../crates/books/src";

/** Gives the files that cargo made, wherever its target folder is. */
function cargoBuild(flags: string, environment: Record<string, string>): string[] {
  const words = `build --locked -p fourline-js --message-format json-render-diagnostics ${flags}`.split(" ");
  const messages = execFileSync("cargo", words, {
    env: { ...process.env, ...environment },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return JSON.parse(messages.trim().split("\n").at(-2) ?? "{}").filenames;
}

function generate(glue: string, name: string, profile: string, tuning = ""): void {
  const RUSTFLAGS = `${process.env.RUSTFLAGS ?? ""} -C target-feature=+simd128 ${tuning}`;
  const flags = `--profile ${profile} --target ${TARGET} --no-default-features --features ${name}`;
  const [module = ""] = cargoBuild(flags, { RUSTFLAGS });
  execFileSync(glue, [module, "generated", name], { stdio: "inherit" });
  rmSync(`generated/${name}_bg.wasm.d.ts`);

  // What follows the types of the data needs the types of a browser, which a project for Node may lack.
  const [types = ""] = readFileSync(`generated/${name}.d.ts`, "utf8").split("export type InitInput");
  // Nor need a project have the type of `Symbol.dispose`, which only a class that the package keeps to itself has.
  writeFileSync(`dist/types/generated/${name}.d.ts`, types.replace(/^.*Symbol\.dispose.*\n/gm, ""));
}

function bundle(platform: "browser" | "node", entryPoints: Record<string, string>, more: BuildOptions = {}): void {
  const alias = { "fourline-platform": `./src/platform/${platform}.ts`, "fourline-host": "./src/worker/host.ts" };
  const loader = { ".deflated": "base64" } as const;
  const common = { bundle: true, format: "esm", target: "es2022", outdir: "dist" } as const;
  // The glue names a module again for each function that it imports from there.
  const logOverride = { "duplicate-object-key": "silent" } as const;
  buildSync({ ...common, platform, entryPoints, alias, loader, logOverride, ...more });
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/types/generated", { recursive: true });
const [glue = ""] = cargoBuild("--example glue", { CARGO_PROFILE_DEV_OPT_LEVEL: "0" });
generate(glue, "rules", "web-small");
generate(glue, "files", "web-small");
// The search marks what it needs inlined. Less inlining and unrolling of all the rest makes the download smaller. It also
// keeps rare code out of the functions that every request calls, which the host would optimise whole.
const llvmOptions = ["inline-threshold=75", "inline-max-stacksize=128", "unroll-runtime=false"];
generate(glue, "search", "web", llvmOptions.map((option) => `-C llvm-args=-${option}`).join(" "));
// In a script it is base64, which a server's gzip cannot shrink well.
writeFileSync("generated/rules.deflated", deflateRawSync(readFileSync("generated/rules_bg.wasm"), { level: 9 }));

bundle("browser", { browser: "src/index.ts" });
// Bundlers copy this one as it is.
bundle("browser", { "browser-worker": "src/worker/browser.ts" }, { minify: true });
bundle("node", { node: "src/index.ts" });
// It must be a module even where it is copied into a CommonJS project.
bundle("node", { "node-worker": "src/worker/node.ts" }, { outExtension: { ".js": ".mjs" } });
bundle("browser", { engine: "src/worker/protocol.ts" }, { format: "iife", minify: true });
cpSync("generated/search_bg.wasm", "dist/fourline.wasm");
cpSync("generated/files_bg.wasm", "dist/reader.wasm");
cpSync("../../crates/core/src/book/7x6.book", "dist/7x6.book");
for (const file of readdirSync(BOOKS).filter((name) => name.endsWith(".book")))
  cpSync(`${BOOKS}/${file}`, `dist/${file}`);

execSync("tsc", { stdio: "inherit" });

cpSync("node_modules/fflate/LICENSE", "dist/LICENSE-fflate");
cpSync("../../docs/javascript.md", "README.md");
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) cpSync(`../../${licence}`, licence);
