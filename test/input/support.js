// What the typing tests share: a login on loopback, and the files that typed text has made.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { SSHD, startSshd } from "../../bench/support/sshd.js";
import { shellWord } from "../../src/os/self.ts";
import { needs } from "../support/system.js";

export const NEEDS_SSH = SSHD ? needs("ssh") : needs("sshd");

/** The command that logs in. The far home is the box's folder. */
export async function sshCommand(box) {
  const { args, stop } = await startSshd(box.dir, { env: { HOME: box.dir } });
  box.onEnd(stop);
  return ["ssh", ...args.map(shellWord)].join(" ");
}

/** The file's text, or undefined. It is removed, so that it cannot pass for the next. */
export function takeFile({ dir }, name) {
  const path = join(dir, name);
  const text = existsSync(path) ? readFileSync(path, "utf8") : undefined;
  rmSync(path, { force: true });
  return text;
}
