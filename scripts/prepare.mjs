// Builds the package after `npm ci`, before `npm pack`, and when npm installs it from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// For a global install from git, npm runs this in a clone where it has not put the build tools.
if (!existsSync("node_modules/esbuild")) {
  if (process.env.npm_config_global === "true" && process.env.npm_config_install_links !== "true") {
    console.error("npm would link `longrun` to a folder that it then deletes. Add --install-links to your command.");
    process.exit(1);
  }
  const install = ["ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-audit"];
  execFileSync("npm", install, { stdio: "inherit" });
}
await import("./build.mjs");
