import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants, existsSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { test } from "node:test";
import { BUNDLE, run } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { studio } from "./support.js";

const numbers = (count) => Array.from({ length: count }, (_, n) => `${n + 1}\r\n`).join("");
const finish = (box, id) => box.ok("stdin", "--until", "never", "--timeout", "120", id, "::Enter");

/** Resolves once it records; `ended` then gives how it exited and what it printed. */
async function foreground(box, ...args) {
  const child = spawn(process.execPath, [BUNDLE, "record", "--foreground", ...args], { cwd: box.dir, env: box.env });
  box.onEnd(() => child.kill("SIGKILL"));
  let said = "";
  child.stdout.on("data", (text) => {
    said += text;
  });
  const ended = once(child, "close").then(([code]) => ({ code, said }));
  await once(child.stdout, "data");
  return { child, ended };
}

test("a cast starts with the present screen, grows as things happen, and holds no input", async (t) => {
  const box = studio(t);
  await box.ok(
    "start",
    "s",
    "echo before; read -s word; echo got $(printf $word | wc -c | xargs); read; echo after; read",
  );
  assert.equal(
    await box.ok("record", "s"),
    `recording s to ${box.path("s.cast")}; end with: terseterm record s --stop`,
  );
  await box.ok("resize", "s", "90", "20");
  await box.ok("stdin", "s", "hunter2", "::Enter");
  await box.holds("s.cast", "got 7");
  assert.match(await box.refused(["record", "s", "b.cast"]), /is being recorded to .*s\.cast/);
  assert.match(await box.ok("record", "s", "--stop"), /^wrote .*s\.cast \(/);
  await box.ok("stdin", "--until", "after", "s", "::Enter");
  const { events, output } = box.cast("s.cast");
  assert.match(events[0][2], /^before/);
  assert.deepEqual(events[1].slice(1), ["r", "90x20"]);
  assert.doesNotMatch(output, /hunter2|after/);
  assert.match(await box.ok("record", "s"), /s-2\.cast/);
  await box.ok("record", "s", "--stop");
});

test("it holds far more than the ring, and is finished when the session ends", async (t) => {
  const box = studio(t, { TERSETERM_BUFFER: "0.25" });
  await box.ok("start", "s", "read -s; seq 500000");
  const { ended } = await foreground(box, "s", "a.cast");
  await finish(box, "s");
  assert.equal((await ended).code, 0);
  assert.ok(box.cast("a.cast").output === numbers(500_000));
  assert.match(await box.ok("record", "s", "--stop"), /^wrote .*a\.cast/);
  assert.match(await box.refused(["record", "s"]), /has ended; export/);
});

test("a GIF is rendered at the end, and Ctrl+C ends a recording in the foreground", async (t) => {
  const box = studio(t);
  await box.ok("start", "s", "read -s; printf '\\e[42m  '; read");
  const { child, ended } = await foreground(box, "s", "a.gif");
  await box.ok("stdin", "s", "::Enter");
  await box.holds("a.cast", "42m");
  child.kill("SIGINT");
  assert.match((await ended).said, /\nwrote .*a\.gif/);
  assert.equal(box.gif("a.gif").at(-1).at(25, 20), "5fbf6e");
  assert.ok(!existsSync(box.path("a.cast")));
});

test("a recording started from a session outlives that session", async (t) => {
  const box = studio(t);
  await box.ok("start", "s", "cat");
  const { stderr } = await box.cli(["start", "--until", "never", "--timeout", "60", "r", "terseterm record s"]);
  assert.equal(stderr, "[r exit 0, no match]\n");
  await box.ok("stop", "r");
  await box.ok("stdin", "s", "later");
  await box.ok("record", "s", "--stop");
  assert.match(box.cast("s.cast").output, /later/);
});

test("the cast is valid after the daemon is killed", async (t) => {
  const box = studio(t);
  await box.ok("start", "s", "echo $PPID >daemon.pid; read; yes flood");
  const { ended } = await foreground(box, "s");
  await box.ok("stdin", "--timeout", "0", "s", "::Enter");
  await box.holds("s.cast", "flood");
  process.kill(Number(readFileSync(box.path("daemon.pid"), "utf8")), "SIGKILL");
  assert.equal((await ended).code, 0);
  assert.match(box.cast("s.cast").output, /flood\r\n/);
});

test("the cast is valid after the recorder is killed, and --stop says what happened", async (t) => {
  const box = studio(t);
  await box.ok("start", "s", "cat");
  const { child, ended } = await foreground(box, "s");
  await box.ok("stdin", "s", "so far");
  await box.holds("s.cast", "far");
  child.kill("SIGKILL");
  await ended;
  assert.match(await box.refused(["record", "s", "--stop"]), /the recorder was killed; .*s\.cast" holds what/);
  assert.equal(box.cast("s.cast").output, "so far");
});

test("a write that fails ends the recording at a whole line, and not the session", async (t) => {
  const box = studio(t);
  await box.ok("start", "s", "read -s; echo first; read -s; seq 100000; cat");
  const limited = ["-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, BUNDLE, "record", "s"];
  assert.equal((await run("sh", limited, { cwd: box.dir, env: box.env })).code, 0);
  await box.ok("stdin", "s", "::Enter");
  await box.holds("s.cast", "first");
  await box.ok("stdin", "--until", "100000", "--timeout", "60", "s", "::Enter");
  assert.match(await box.refused(["record", "s", "--stop"]), /ended early: .*size limit; .* is valid up to there/);
  const { output } = box.cast("s.cast");
  assert.ok(output.startsWith("first\r\n") && `first\r\n${numbers(100_000)}`.startsWith(output));
  assert.match(await box.ok("stdin", "s", "alive", "::Enter"), /alive/);
});

test("a disk that stalls holds nothing up, and the gap is marked", needs("mkfifo"), async (t) => {
  const box = studio(t);
  await run("mkfifo", [box.path("slow.cast")]);
  const fd = openSync(box.path("slow.cast"), constants.O_RDONLY | constants.O_NONBLOCK);
  await box.ok("start", "s", `read -s; stty -opost; yes ${"x".repeat(78)}$'\\r' | head -c 40000000; echo the end`);
  await box.ok("record", "s", "slow.cast", "--force");
  assert.match(await finish(box, "s"), /the end/);
  const parts = [];
  await once(
    new Socket({ fd, writable: false }).on("data", (bytes) => parts.push(bytes)),
    "close",
  );
  assert.match(
    await box.ok("record", "s", "--stop"),
    /output was left out because it came faster than it could be written/,
  );
  box.write("read.cast", Buffer.concat(parts));
  const { events } = box.cast("read.cast");
  assert.deepEqual(
    events.slice(-3).map(([, code]) => code),
    ["m", "r", "o"],
  );
  assert.match(events.at(-1)[2], /the end/);
});

test("wrong command lines are refused, and leave files alone", async (t) => {
  const box = studio(t);
  await box.ok("start", "s", "cat");
  box.write("mine.cast", "mine");
  box.write("mine.gif", "mine");
  const cases = [
    ["s mine.cast", /it exists; choose another name, or pass --force/],
    ["s mine.gif", /it exists/],
    ["nobody mine.cast --force", /no session "nobody"/],
    ["s a.png", /must end in one of \.cast \.gif \.mp4 \.webm$/],
    ["s no/a.cast", /no such file or folder/],
    ["s a.gif --font mine.cast", /not a TrueType/],
    ["s --stop", /is not being recorded/],
    ["s a.cast --stop", /--stop takes no file/],
  ];
  for (const [line, message] of cases) assert.match(await box.refused(["record", ...line.split(" ")]), message);
  assert.match(await box.refused(["record", "s", "a.mp4"], { env: { PATH: "" } }), /needs ffmpeg/);
  assert.deepEqual(
    readdirSync(box.dir).filter((name) => !name.startsWith(".")),
    ["mine.cast", "mine.gif"],
  );
  assert.equal(readFileSync(box.path("mine.cast"), "utf8"), "mine");

  await box.ok("record", "s", "mine.cast", "--force");
  assert.equal(box.cast("mine.cast").header.title, "s");
  rmSync(box.path("mine.cast"));
  assert.match(await box.refused(["record", "s", "--stop"]), /moved or deleted during the recording/);
});
