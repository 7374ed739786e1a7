// Installs the real clients, then runs their tests in a network namespace that has only loopback. Linux only.
// Flags go to `node --test`, and a path picks a file.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installClients } from "./support/install.js";

/** Settings that an administrator may have given the machine's own clients are hidden, too. */
const ISOLATE = `
ip link set lo up
for folder in /etc/claude-code /etc/codex /etc/gemini-cli /etc/opencode; do
  if [ -d $folder ]; then mount -t tmpfs none $folder; fi
done
"$@"
exit`;
/** With its own process ids, whatever a client leaves running ends with the tests. */
const NAMESPACES = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];

const here = fileURLToPath(new URL(".", import.meta.url));
const args = process.argv.slice(2);
const paths = args.some((arg) => !arg.startsWith("-")) ? [] : [here];

installClients();
const tests = [process.execPath, join(here, "../run.js"), ...args, ...paths];
const { status, error } = spawnSync("unshare", [...NAMESPACES, "sh", "-ec", ISOLATE, "sh", ...tests], {
  stdio: "inherit",
  env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
});
if (error) throw error;
process.exitCode = status ?? 1;
