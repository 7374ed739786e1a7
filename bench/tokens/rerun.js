// Runs a project's checks in a shell, mends one of its three failures, and runs them again.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { BROKEN } from "./rerun-projects.js";

/** `call` makes one call of the tool. Resolves with the two replies. */
export async function rerun(call, { command, files, links = {} }) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "r")));
  // The session has a home of its own, where rustup would find no toolchain.
  const env = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, name));
  const id = /\[(\w+) [^\n]*\]$/.exec(await call({ action: "start", cwd, env }))[1];
  const run = (broken) => {
    for (const [name, text] of Object.entries(files(broken))) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    return call({ action: "stdin", id, data: `${command}\r`, timeout: 55 });
  };
  try {
    return [await run(BROKEN), await run(BROKEN.slice(1))];
  } finally {
    await call({ action: "stop", id });
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** What a reader must be shown, and isn't: each failure that is left, and that the command failed. */
export function lacking([first, second], { marks = BROKEN }) {
  const absent = (reply, names) => names.filter((name) => !new RegExp(`(\\b|_)${name}\\b`).test(reply));
  const unfailed = [first, second].filter((reply) => !/status \d+\]$/.test(reply)).map(() => "the status");
  return [...absent(first, marks), ...absent(second, marks.slice(1)), ...unfailed];
}
