// A throw-away sshd on loopback, for tests and benchmarks. It lets in only the present user, with a key made for the occasion.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { delimiter, join, resolve } from "node:path";

/** Somebody else can take a free port before sshd binds it. */
const ATTEMPTS = 5;

/** The absolute path, which sshd insists on being run by; undefined if it is not installed. */
export const SSHD = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", "/usr/local/sbin"]
  .map((folder) => resolve(folder, "sshd"))
  .find((path) => existsSync(path));

/**
 * Keeps its files under `folder`. `env` is added to every login's environment. `forwarding` allows `ssh -L` to loopback.
 * `ssh ...args [COMMAND]` logs in; `stop()` ends the server, but not logins that are still open.
 */
export async function startSshd(folder, { env = {}, forwarding = false } = {}) {
  if (!SSHD) throw new Error("sshd is not installed");
  mkdirSync(folder, { recursive: true });
  const own = mkdtempSync(join(folder, "sshd-"));
  const [hostKey, userKey, config, knownHosts] = ["host", "user", "config", "known"].map((name) => join(own, name));
  for (const key of [hostKey, userKey]) execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  writeFileSync(knownHosts, `loopback ${readFileSync(`${hostKey}.pub`, "utf8")}`);
  // Run as root, sshd wants the empty folder that its service would have made.
  if (process.getuid() === 0 && process.platform === "linux") mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });
  const variables = Object.entries(env).map(([name, value]) => JSON.stringify(`${name}=${value}`));
  const { username } = userInfo();
  const settings = [
    "ListenAddress 127.0.0.1",
    `HostKey "${hostKey}"`,
    `AuthorizedKeysFile "${userKey}.pub"`,
    `AllowUsers ${username}`,
    "AuthenticationMethods publickey",
    "PidFile none",
    "PrintLastLog no",
    "PrintMotd no",
    forwarding ? "PermitOpen 127.0.0.1:*" : "DisableForwarding yes",
    // A temporary folder has a parent that all may write to.
    "StrictModes no",
    ...(variables.length > 0 ? [`SetEnv ${variables.join(" ")}`] : []),
  ];
  writeFileSync(config, `${settings.join("\n")}\n`);

  const { port, stop } = await listen(config);
  const options = {
    IdentitiesOnly: "yes",
    IdentityAgent: "none",
    HostKeyAlias: "loopback",
    UserKnownHostsFile: knownHosts,
    BatchMode: "yes",
    LogLevel: "ERROR",
  };
  const flags = Object.entries(options).flatMap(([name, value]) => ["-o", `${name}=${value}`]);
  return { port, stop, args: ["-F", "none", "-i", userKey, "-p", String(port), ...flags, `${username}@127.0.0.1`] };
}

async function listen(config, attempt = 1) {
  const port = await freePort();
  const child = spawn(SSHD, ["-D", "-e", "-f", config, "-p", String(port)], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let log = "";
  const listening = await new Promise((settle) => {
    child.on("close", () => settle(false));
    child.stderr.on("data", (text) => {
      log += text;
      if (log.includes("Server listening")) settle(true);
    });
  });
  if (!listening && attempt < ATTEMPTS && log.includes("Address already in use")) return listen(config, attempt + 1);
  if (!listening) throw new Error(`sshd did not start: ${log.trim()}`);
  const stop = async () => {
    child.kill();
    await exited;
    child.stderr.destroy();
  };
  return { port, stop };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
