// terseterm record. The recorder is a process of its own, so a slow disk or a long render costs the daemon nothing.

import { spawn } from "node:child_process";
import { resolve } from "node:path";
import type { Command } from "commander";
import type { Engine } from "../../engine/engine.ts";
import { selfCommand } from "../../os/self.ts";
import { DAEMON_MARKER, MARKER } from "../../os/shell/environment.ts";
import { CallError, messageOf } from "../../protocol/errors.ts";
import type { TakeOptions } from "../../recording/take.ts";
import type { Moment } from "../../recording/timeline.ts";
import { withDaemon } from "../run.ts";
import { withRendering } from "./export.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function record(program: Command): void {
  withRendering(program.command("record"))
    .description("record a session from now until --stop or its end; of a browser, a video shows the page")
    .argument("<id>")
    .argument("[file]", ".cast, .gif, .mp4 or .webm (default: ID.cast, or a video for a browser)")
    .option("--stop", "end the recording, and wait until its file is complete")
    .option("--force", "replace the file if it exists")
    .option("--foreground", "stay until the recording ends; Ctrl+C ends it")
    .action(
      async (id: string, file: string | undefined, options: TakeOptions & Record<"stop" | "foreground", boolean>) => {
        if (options.stop && file !== undefined)
          throw new CallError("--stop takes no file; name it when the recording starts");
        if (!options.stop && !options.foreground) return console.log(await startRecorder());
        const { withProgressBar } = await import("../../recording/progress.ts");
        const said = await withDaemon((engine) =>
          withProgressBar((show) =>
            options.stop
              ? engine.request("stopRecording", { id }, { onEvent: show })
              : run(engine, id, file, options, show),
          ),
        );
        console.log(said);
      },
    );
}

/** Runs this command again with --foreground, and resolves with its first line: it is recording by then. */
function startRecorder(): Promise<string> {
  const [node, bundle] = selfCommand();
  const child = spawn(node, [bundle, "record", "--foreground", ...process.argv.slice(3)], {
    // Like the daemon, it must outlive the session from which it may have been started.
    env: { ...process.env, NODE_OPTIONS: undefined, [MARKER]: DAEMON_MARKER },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return new Promise((started, failed) => {
    let complaint = "";
    child.stderr.setEncoding("utf8").on("data", (text) => {
      complaint += text;
    });
    child.stdout.setEncoding("utf8").once("data", (text: string) => started(text.trimEnd()));
    child.on("error", (error) => failed(new CallError(`the recorder cannot start: ${messageOf(error)}`)));
    child.on("close", (code, signal) =>
      failed(new CallError(complaint.trim() || `the recorder ended with ${signal ?? code}`)),
    );
  });
}

async function run(
  engine: Engine,
  id: string,
  file: string | undefined,
  options: TakeOptions,
  show: (done: number) => void,
) {
  const { sparingly } = await import("../../recording/progress.ts");
  const { take, page, marker } = await prepare(engine, id, file, options);
  let begun = false;
  let end = () => {};
  const over = new Promise<void>((ended) => {
    end = ended;
  });
  const onEvent = (event: "begun" | Moment[] | "over") => {
    if (event === "over") end();
    else if (event !== "begun") take.add(event, (paused) => engine.throttle(paused));
    else {
      begun = true;
      console.log(
        `recording ${page ? "the page of " : ""}${id} to ${take.path}; end with: terseterm record ${id} --stop`,
      );
    }
  };
  const following = engine.request("record", { id, file: take.lines.path, output: !page }, { onEvent });
  for (const signal of SIGNALS) process.once(signal, end);
  // Whatever ends it, even the daemon's death, the file is completed.
  const refusal = await Promise.race([
    over,
    take.lines.failed,
    page?.closed ?? over,
    following.catch((error) => error),
  ]);
  for (const signal of SIGNALS) process.off(signal, end);
  await page?.close();
  if (!begun && refusal) {
    await take.discard();
    throw refusal;
  }
  const tell = (news: number | { ok: boolean; message: string }) =>
    engine.request("recorderSays", { marker, news }).catch(() => {});
  const progress = sparingly((fraction) => {
    show(fraction);
    void tell(fraction);
  });
  try {
    const message = await take.finish(progress);
    await tell({ ok: true, message });
    return message;
  } catch (error) {
    await tell({ ok: false, message: messageOf(error) });
    throw error;
  }
}

/** Decides what is recorded and where to, and creates the file. */
async function prepare(engine: Engine, id: string, file: string | undefined, options: TakeOptions) {
  const { formatOf, needsFfmpeg } = await import("../../recording/export.ts");
  const { findFfmpeg, NO_FFMPEG } = await import("../../recording/encode/ffmpeg.ts");
  const { freeName } = await import("../../recording/files.ts");
  const { PageTap } = await import("../../recording/page-tap.ts");
  const { Take } = await import("../../recording/take.ts");
  const format = file === undefined ? undefined : formatOf(file, ["cast", "gif", "mp4", "webm"]);
  if (format && needsFfmpeg(format) && !findFfmpeg()) throw new CallError(`.${format} ${NO_FFMPEG}`);
  const { header, marker, home } = await engine.request("recordable", { id });
  const page = format === "cast" ? undefined : await PageTap.open(home, marker);
  const usual = page ? (findFfmpeg() ? ".webm" : ".gif") : ".cast";
  const path = resolve(file ?? freeName(id.replace(/[^\p{L}\p{N}_.-]/gu, "_") + usual, usual));
  const take = await Take.begin(path, { ...header, pictures: page && true }, options);
  page?.pipeTo(take);
  return { take, page, marker };
}
