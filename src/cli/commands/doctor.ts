// terseterm doctor: tries each thing that terseterm depends on, and says what to do about any that fails.

import type { Command } from "commander";
import { connectToDaemon } from "../../daemon/client/connect.ts";
import { callAction } from "../../engine/engine.ts";
import { ensurePrivate } from "../../os/home.ts";
import { probeAvailable } from "../../os/probe/linux.ts";
import { which } from "../../os/shell/which.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { readSettings } from "../../protocol/settings.ts";
import { VERSION } from "../../protocol/version.ts";

/** Resolves with what was found; rejects with what is wrong. */
type Check = () => string | Promise<string>;

const CHECKS: Record<string, Check> = {
  settings() {
    const { home } = readSettings(process.env);
    ensurePrivate(home);
    return `home ${home}`;
  },
  async terminal() {
    const status = await tryOut({ args: [process.execPath, "-e", "process.exit(process.stdout.isTTY ? 0 : 1)"] });
    if (!status.includes(" exit 0")) throw new Error(`a test program on a pty gave ${status}`);
    return "a program runs on a pty";
  },
  async shell() {
    const status = await tryOut({});
    if (!/ (ready|quiet)/.test(status))
      throw new Error(`your shell did not reach a prompt: ${status}; look at its start-up files`);
    return "reaches its prompt";
  },
  "self-test": async () => (await import("../self-test.ts")).selfTest(),
  probe() {
    if (!readSettings(process.env).probe) return "off by TERSETERM_PROBE; waits go by prompts and calm";
    return probeAvailable()
      ? "the kernel tells when a program waits"
      : "not on this system; waits go by prompts and calm";
  },
  async daemon() {
    if (!readSettings(process.env).daemon) return "off by TERSETERM_DAEMON; sessions end with their client";
    const remote = await connectToDaemon(process.env, true);
    const hello = await remote.hello;
    await remote.close();
    const other = hello?.version === VERSION ? "" : "; another release, which stays while it is in use";
    return `${hello?.version}, pid ${hello?.pid}, ${hello?.sessions} live sessions${other}`;
  },
  ffmpeg: () => which("ffmpeg", process.env) ?? "not installed; only video export needs it",
};

export function doctor(program: Command): void {
  program
    .command("doctor")
    .description("check the installation")
    .action(async () => {
      console.log(`terseterm ${VERSION}, Node ${process.version}, ${process.platform} ${process.arch}`);
      const { clientChecks } = await import("../setup/check.ts");
      for (const [name, check] of Object.entries({ ...CHECKS, ...clientChecks(process.env) })) {
        try {
          console.log(`ok   ${name}: ${await check()}`);
        } catch (error) {
          console.log(`FAIL ${name}: ${messageOf(error)}`);
          process.exitCode = 1;
        }
      }
    });
}

/** In-process, so that the daemon's list stays as it is. */
async function tryOut(start: Omit<RequestOf<"start">, "action">): Promise<string> {
  const engine = (await import("../../engine/local.ts")).openLocal(readSettings(process.env).home);
  const env = { ...process.env, TERSETERM_VISIBLE: "", TERSETERM_WEB: "" };
  try {
    return (await callAction(engine, { action: "start", name: "doctor", ...start }, { env })).status;
  } finally {
    await engine.close();
  }
}
