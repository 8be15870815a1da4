// A user's project outside the checkout, with the packed package installed in it.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function newProject() {
  const folder = mkdtempSync(join(tmpdir(), "fourline project "));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const npm = (words, cwd) => execFileSync("npm", [...words, "--silent"], { cwd, encoding: "utf8" }).trim();
  const tarball = npm(["pack", "--pack-destination", folder], ".");
  cpSync("tests/project", folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  npm(["install", "--offline", "--no-audit", tarball], folder);
  return folder;
}
