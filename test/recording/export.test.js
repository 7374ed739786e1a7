import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { BUNDLE, run } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";
import { BACKGROUND, castOf, near, readVideo, studio } from "./support.js";

const paint = (colour) => `\x1b[?25l\x1b[H\x1b[48;2;${colour}m \x1b[m`;
const LIGHTS = castOf([
  [0, "o", paint("255;0;0")],
  [1, "o", paint("0;255;0")],
  [61, "o", paint("0;0;255")],
]);
const lights = (frames) => frames.map(({ at, ms }) => [at(15, 20), ms]);
const drafts = (box) => readdirSync(box.dir).filter((name) => name.endsWith(".tmp"));

test(
  "a session's past becomes a cast of its output and resizes, with no input or query",
  needs("python3", "asciinema"),
  async (t) => {
    const box = studio(t);
    box.write(
      "ask.py",
      'import getpass\nprint("é日\\x1b]52;c;aGk=\\x07\\x1b[31mred\\x1b[m")\nprint(len(getpass.getpass()), "\\x1b[6n")\n',
    );
    await box.ok("start", "ask", "python3 ask.py");
    await box.ok("resize", "ask", "100", "30");
    await box.ok("stdin", "--until", "12", "ask", "hunter2horse", "::Enter");
    assert.match(await box.ok("export", "ask", "a.cast"), /^wrote a\.cast \([\d.]+ s, 1 KB\)$/);
    const { header, events, output } = box.cast("a.cast");
    assert.deepEqual([header.width, header.height], [80, 24]);
    assert.deepEqual(
      events.filter(([, code]) => code !== "o").map((event) => event.slice(1)),
      [["r", "100x30"]],
    );
    assert.ok(output.startsWith("é日\x1b[31mred\x1b[m\r\nPassword: \r\n12 \r\n"), output);
    assert.doesNotMatch(readFileSync(box.path("a.cast"), "utf8"), /hunter2/);

    await box.ok("start", "play", "asciinema play --speed 10 a.cast");
    const played = await box.cli(["wait", "play", "--until", "never", "--timeout", "60"]);
    assert.match(played.stderr, /exit 0/);
    assert.match(await box.ok("stdout", "play"), /^é日red\nPassword:\s+12/);
  },
);

test("idle limit, speed and range", async (t) => {
  const box = studio(t);
  box.write("a.cast", LIGHTS);
  const gif = async (...options) => {
    await box.ok("export", "a.cast", "a.gif", ...options);
    return lights(box.gif("a.gif"));
  };
  const timed = (red, green) => [
    ["ff0000", red],
    ["00ff00", green],
    ["0000ff", 2000],
  ];
  assert.deepEqual(await gif(), timed(1000, 2000));
  assert.deepEqual(await gif("--idle", "0"), timed(1000, 60_000));
  assert.deepEqual(await gif("--idle", "10", "--speed", "5"), timed(200, 2000));
  assert.deepEqual(await gif("--from", "0.6", "--to", "0:30"), [
    ["ff0000", 400],
    ["00ff00", 2000],
  ]);
  assert.deepEqual(await gif("--from", "-1"), [
    ["00ff00", 1000],
    ["0000ff", 2000],
  ]);
  await box.ok("export", "a.cast", "a.png", "--to", "30");
  assert.equal(box.png("a.png").at(15, 20), "00ff00");
  box.write("a.cast", LIGHTS.replace("{", '{"idle_time_limit":4,'));
  assert.deepEqual(await gif(), timed(1000, 4000));
});

test("a cast cut with --from holds the screen at that time and nothing older", async (t) => {
  const box = studio(t);
  box.write(
    "a.cast",
    castOf([
      [0, "o", "private\r\n1\r\n2\r\n3\r\n4\r\n5"],
      [1, "r", "30x3"],
      [9, "o", "!"],
    ]),
  );
  await box.ok("export", "a.cast", "b.cast", "--from", "8");
  const { header, events } = box.cast("b.cast");
  assert.deepEqual([header.width, header.height], [30, 3]);
  assert.deepEqual(events, [
    [0, "o", "3\r\n4\r\n5"],
    [1, "o", "!"],
  ]);
});

test("a GIF has room for the largest size, and clears what a smaller one leaves", async (t) => {
  const box = studio(t);
  box.write(
    "a.cast",
    castOf([
      [0, "r", "30x6"],
      [0, "o", "\x1b[?1049h\x1b[41m\x1b[2J"],
      [1, "r", "10x2"],
    ]),
  );
  await box.ok("export", "a.cast", "a.gif");
  const [large, small] = box.gif("a.gif");
  assert.deepEqual([large.width, large.height], [320, 140]);
  assert.deepEqual([large.at(305, 125), small.at(305, 125), small.at(105, 45)], ["e5605e", BACKGROUND, "e5605e"]);
});

test("the last frame of a GIF of vim is the PNG of its screen", needs("vim"), async (t) => {
  const box = studio(t);
  box.write("a.txt", "┌──┐ 日本語\n└──┘\n");
  await box.ok("start", "vim", "vim -u NONE -N -n -c 'set nu' a.txt");
  await box.ok("stdin", "--until", "added", "vim", "Goadded");
  await box.ok("export", "vim", "a.gif");
  await box.ok("export", "vim", "a.png");
  const frames = box.gif("a.gif");
  assert.ok(frames.length > 1);
  assert.ok(frames.at(-1).bytes.equals(box.png("a.png").bytes));
  assert.ok(new Set(frames.at(-1).cell(2, 0).flat()).size > 1, "the line number is there");
});

test("it is said when the ring has dropped the start", async (t) => {
  const box = studio(t, { TERSETERM_BUFFER: "0.25" });
  await box.ok("start", "--until", "never", "seq", "seq 50000");
  assert.match(await box.ok("export", "seq", "a.cast"), /; the start is gone \(\d+ bytes/);
  const numbers = box.cast("a.cast").output.trim().split("\r\n").map(Number);
  assert.ok(numbers.length > 9000);
  assert.deepEqual(
    numbers,
    numbers.map((_, n) => 50_001 - numbers.length + n),
  );
});

for (const format of ["mp4", "webm"]) {
  test(`${format} has the frames at their times`, needs("ffmpeg", "ffprobe"), async (t) => {
    const box = studio(t);
    box.write("a.cast", LIGHTS.replace('"width":20', '"width":21'));
    await box.ok("export", "a.cast", `./-odd: name.${format}`, "--font-size", "15");
    const { frames, seconds, pixels } = await readVideo(box.path(`-odd: name.${format}`));
    assert.deepEqual([seconds, pixels], [5, "yuv420p"]);
    for (const [n, colour] of [
      [24, "ff0000"],
      [25, "00ff00"],
      [74, "00ff00"],
      [75, "0000ff"],
    ])
      assert.ok(near(frames[n].at(13, 18), colour), `frame ${n} is ${frames[n].at(13, 18)}`);
  });
}

test("without a working ffmpeg the cast is kept, and no file of the user's is touched", async (t) => {
  const box = studio(t);
  await box.ok("start", "--until", "never", "hi", "echo hello");
  box.write("a.mp4", "my video");
  box.write("a.cast", "my cast");
  const missing = await box.refused(["export", "hi", "a.mp4"], { env: { PATH: "" } });
  assert.match(missing, /needs ffmpeg; install it \(apt install ffmpeg.*the cast is kept as "a-2\.cast"/);
  assert.equal(box.cast("a-2.cast").output, "hello\r\n");
  box.write("bin/ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 1\n", 0o755);
  const broken = await box.refused(["export", "hi", "a.mp4"], { env: { PATH: box.path("bin") } });
  assert.match(broken, /^ffmpeg failed: Unknown encoder; the cast is kept as "a-3\.cast"/);
  assert.deepEqual(
    ["a.mp4", "a.cast"].map((name) => readFileSync(box.path(name), "utf8")),
    ["my video", "my cast"],
  );
  assert.deepEqual(drafts(box), []);
});

/** Minutes of rendering. */
const LONG = castOf(
  Array.from({ length: 40_000 }, (_, n) => [n / 10, "o", `\x1b[3${n % 8}m${String(n * 7919).repeat(9)}\r\n`]),
  { width: 120, height: 40 },
);

test("an export that fails to write, or is interrupted, leaves the old file and no draft", async (t) => {
  const box = studio(t);
  box.write("long.cast", LONG);
  box.write("a.gif", "mine");
  const args = [BUNDLE, "export", "long.cast", "a.gif"];
  const options = { cwd: box.dir, env: box.env };
  const full = await run("sh", ["-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, ...args], options);
  assert.deepEqual([full.code, full.stderr], [1, 'cannot write "a.gif": the file is at the size limit\n']);
  const child = spawn(process.execPath, args, options);
  box.onEnd(() => child.kill("SIGKILL"));
  await eventually("a draft grows", () => drafts(box).some((name) => statSync(box.path(name)).size > 0));
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
  assert.equal(readFileSync(box.path("a.gif"), "utf8"), "mine");
  assert.deepEqual(drafts(box), []);
});

test("a long render shows a progress bar on a terminal", async (t) => {
  const box = studio(t);
  box.write("long.cast", LONG);
  await box.ok("start", "--until", "rendering .* \\d+%", "--timeout", "60", "bar", "terseterm export long.cast a.gif");
  assert.match(await box.ok("stdout", "bar"), /^rendering [█░]{24} \d+%$/);
});

test("a file is replaced through its link, and keeps its mode", async (t) => {
  const box = studio(t);
  box.write("a.cast", LIGHTS);
  symlinkSync(box.write("real.gif", "old", 0o600), box.path("link.GIF"));
  await box.ok("export", "a.cast", "link.GIF");
  assert.ok(lstatSync(box.path("link.GIF")).isSymbolicLink());
  assert.equal(statSync(box.path("real.gif")).mode & 0o777, 0o600);
  assert.equal(box.gif("real.gif").length, 3);
});

test("wrong command lines are refused in one line", async (t) => {
  const box = studio(t);
  box.write("a.cast", LIGHTS);
  box.write(
    "year.cast",
    castOf([
      [0, "o", "a"],
      [9e6, "o", "b"],
    ]),
  );
  mkdirSync(box.path("folder.gif"));
  const cases = [
    ["a.cast b.avi", /must end in one of \.cast \.gif/],
    ["nobody b.gif", /no session "nobody"/],
    ["gone.cast b.gif", /cannot read "gone.cast": no such file/],
    ["a.cast ./a.cast", /same file/],
    ["a.cast no/b.gif", /cannot write "no\/b.gif": no such file or folder/],
    ["a.cast folder.gif", /not a regular file/],
    ["a.cast b.gif --speed 0", /from 0.01 to 1000/],
    ["a.cast b.gif --from soon", /like 90, 1:30/],
    ["a.cast b.gif --from 99", /past the end; the last output is at 1:01/],
    ["a.cast b.gif --from 9 --to 3", /--from is after --to/],
    ["a.cast b.gif --font a.cast", /not a TrueType or OpenType font/],
    ["year.cast b.gif --idle 0", /limit of 12 hours/],
  ];
  for (const [line, message] of cases) assert.match(await box.refused(["export", ...line.split(" ")]), message);
  assert.ok(!existsSync(box.path("b.gif")));
  assert.equal(readFileSync(box.path("a.cast"), "utf8"), LIGHTS);
});
