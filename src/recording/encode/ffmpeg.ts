// Encodes frames as mp4 or webm by piping them to ffmpeg.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { outputOf } from "../../os/run.ts";
import { which } from "../../os/shell/which.ts";
import { CallError, codeOf } from "../../protocol/errors.ts";
import type { Encoder, Picture } from "../render.ts";

export const NO_FFMPEG =
  "needs ffmpeg; install it (apt install ffmpeg, brew install ffmpeg, winget install ffmpeg) or use .gif";

/** Best first; builds of ffmpeg differ in which they have. The settings keep small text sharp. */
const CODECS = {
  mp4: ["libx264 -preset veryfast -crf 18", "libopenh264 -b:v 2M", "mpeg4 -q:v 2"],
  webm: ["libvpx-vp9 -deadline realtime -cpu-used 8 -crf 24 -b:v 0", "libvpx -deadline realtime -crf 10 -b:v 2M"],
};
/** The only pixel format that every player takes needs even sides. Players guess the colour space unless told. */
const PIXELS =
  "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const COMPLAINT_CHARS = 2000;

export function findFfmpeg(): string | undefined {
  return which("ffmpeg", process.env, process.cwd());
}

/** ffmpeg has ended by the time this settles, whichever way. */
export async function withFfmpeg<T>(
  format: keyof typeof CODECS,
  path: string,
  frameMs: number,
  use: (encoder: Encoder) => Promise<T>,
): Promise<T> {
  const program = findFfmpeg() ?? "ffmpeg";
  const known = await outputOf(program, ["-hide_banner", "-encoders"]);
  const codec = CODECS[format].find((each) => known.includes(` ${each.split(" ")[0]} `)) ?? CODECS[format][0];
  let child: ChildProcessByStdio<Writable, null, Readable> | undefined;
  let ended: Promise<CallError | undefined> = Promise.resolve(undefined);
  let held = Buffer.of();
  let written = 0;

  const start = ({ width, height }: Picture) => {
    const input = `-v error -y -f rawvideo -pix_fmt rgba -s ${width}x${height} -framerate 1000/${frameMs} -i -`;
    const output = `${PIXELS} -c:v ${codec}${format === "mp4" ? " -movflags +faststart" : ""} -f ${format}`;
    const args = [...`${input} ${output}`.split(" "), `file:${path}`];
    child = spawn(program, args, { stdio: ["pipe", "ignore", "pipe"], windowsHide: true });
    child.stdin.on("error", () => {});
    ended = endOf(child);
  };
  const repeatUntil = async (time: number) => {
    for (; written < time; written += frameMs) {
      const refused = await new Promise((resolve) => child?.stdin.write(held, resolve));
      if (refused) throw (await ended) ?? new CallError("ffmpeg failed: it stopped reading");
    }
  };
  try {
    return await use({
      async add(picture, time) {
        if (!child) start(picture);
        await repeatUntil(time);
        held = Buffer.from(picture.pixels.slice().buffer);
      },
      async finish(time) {
        await repeatUntil(time);
        child?.stdin.end();
        const error = await ended;
        if (error) throw error;
      },
    });
  } finally {
    child?.kill("SIGKILL");
    await ended;
  }
}

function endOf(child: ChildProcessByStdio<Writable, null, Readable>): Promise<CallError | undefined> {
  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    if (complaint.length < COMPLAINT_CHARS) complaint += text;
  });
  return new Promise((resolve) => {
    const fail = (why: string) => resolve(new CallError(`ffmpeg failed: ${why.slice(0, 120)}`));
    child.on("error", (error) => fail(codeOf(error) ?? error.message));
    // It can exit 0 after a failed write; at this log level it says nothing unless something is wrong.
    child.on("close", (code, signal) =>
      code === 0 && !/error|no space/i.test(complaint)
        ? resolve(undefined)
        : fail(complaint.trim().split("\n")[0] || `it ended with ${signal ?? code}`),
    );
  });
}
