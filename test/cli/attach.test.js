// attach, run inside real ptys.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { daemonPid, json, kill } from "../daemon/support.js";
import { connected, WORKLOADS } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";
import { attach } from "./person.js";

const DETACH = "\x02";
const DETACHED = /\[detached\]\ncode 0, tty same$/;
const ECHOES = "echo hello; while read x; do echo got $x; done";
const SIZES = "echo hello; while read x; do echo $x $(stty size); done";
const sizeIs = (box, size) =>
  eventually(`size ${size}`, async () => (await box.cli(["term-size", "a"])).stdout.startsWith(`${size} `));
const attachPid = (box, person) => Number(readFileSync(join(box.dir, `attach-${person.pty.pid}.pid`), "utf8"));

async function session(t, command, until = "hello") {
  const box = await connected(t);
  await box.start(command, { name: "a", until, timeout: 50 });
  return box;
}

test("it draws the screen and scrollback at once, passes keys on, and Ctrl+B leaves the session running", async (t) => {
  const box = await session(t, `seq 100; ${ECHOES}`);
  const person = attach(box, ["a"]);
  await person.sees(/100\nhello$/);
  assert.match(person.text(true), /^earlier work\n+1\n2\n3\n/);
  person.type("héllo 🚀\r");
  await person.sees(/got héllo 🚀/);
  person.type(`last\r${DETACH}never\r`);
  await person.sees(DETACHED);
  const reply = await box.call({ action: "stream", id: "a", until: "got last" });
  assert.match(reply, /got héllo 🚀\n.*got last\n\[matched, a person typed\]$/s);
  assert.doesNotMatch(await box.type("a", "more\r", { until: "got more" }), /never/);
});

test("a full-screen program comes with its highlight and modes, and its end is told", needs("python3"), async (t) => {
  const box = await session(t, `python3 ${WORKLOADS}/menu.py; exit 3`, "elderberry");
  const person = attach(box, ["a"]);
  const marked = (row) => person.xterm.buffer.active.getLine(row).getCell(2).isInverse();
  await person.sees(() => marked(1) && person.xterm.modes.applicationCursorKeysMode);
  assert.equal(person.xterm.buffer.active.type, "alternate");
  await box.press("a", "Down");
  person.type("\x1bOB");
  await person.sees(() => marked(3));
  person.type("\r");
  await person.sees(/picked: cherry\n+\[exit 3\]\ncode 0, tty same$/);
});

const MODES = String.raw`\033[?1049h\033[?1h\033=\033[?25l\033[?1003h\033[?1006h\033[?1004h\033[?2004h\033[?7l\033[4h\033[3;9r\033[?6h\033[31;7m`;
const WAYS_OUT = {
  detaching: [({ person }) => person.type(DETACH), /\[detached\]\ncode 0/],
  "a SIGTERM": [({ box, person }) => process.kill(attachPid(box, person), "SIGTERM"), /\[detached\]\ncode 0/],
  "a stop": [({ box }) => box.call({ action: "stop", id: "a" }), /\[stopped\]\ncode 0/],
  "the daemon's death": [async ({ box }) => kill(await daemonPid(box)), /daemon has ended.*\ncode 1/],
};
for (const [way, [leave, says]] of Object.entries(WAYS_OUT)) {
  test(`the person's terminal is restored after ${way}`, async (t) => {
    const box = await session(t, `printf '${MODES}hello'; sleep 600`);
    const person = attach(box, ["a"]);
    const { xterm } = person;
    const plain = { ...xterm.modes };
    await person.sees((text) => text.includes("hello") && xterm._core.coreService.isCursorHidden);
    assert.equal(xterm.modes.mouseTrackingMode, "any");
    assert.ok(xterm.modes.bracketedPasteMode && xterm.modes.originMode);
    await leave({ box, person });
    assert.match(await person.sees(/tty same$/), says);
    assert.deepEqual({ ...xterm.modes }, plain);
    const buffer = xterm.buffer.active;
    assert.equal(buffer.type, "normal");
    assert.ok(!xterm._core.coreService.isCursorHidden);
    assert.deepEqual([xterm._core.buffer.scrollTop, xterm._core.buffer.scrollBottom], [0, 23]);
    assert.ok(
      buffer
        .getLine(buffer.baseY + buffer.cursorY - 1)
        .getCell(0)
        .isAttributeDefault(),
    );
    assert.match(person.text(true), /^earlier work/);
  });
}

test("the session follows the window, and gets its own size back even if attach is killed", async (t) => {
  const box = await session(t, SIZES);
  const person = attach(box, ["a"], { cols: 100, rows: 30 });
  await person.sees(/hello/);
  person.type("first\r");
  await person.sees(/first 30 100/);
  person.resize(60, 20);
  await sizeIs(box, "20 60");
  person.type("second\r");
  await person.sees(/first 30 100\n.*second 20 60/s);
  await kill(attachPid(box, person));
  await sizeIs(box, "24 80");
});

test("a size that the model gives meanwhile is the one that stays", async (t) => {
  const box = await session(t, SIZES);
  const person = attach(box, ["a"], { cols: 100, rows: 30 });
  await person.sees(/hello/);
  await box.call({ action: "resize", id: "a", cols: 50, rows: 10 });
  await box.type("a", "model\r");
  await person.sees(/model 10 50/);
  person.type("x");
  await sizeIs(box, "30 100");
  person.type(DETACH);
  await sizeIs(box, "10 50");
});

test("several people all see and type, and the session fits whoever typed last", async (t) => {
  const box = await session(t, SIZES);
  const ann = attach(box, ["a"], { cols: 100, rows: 30 });
  await ann.sees(/hello/);
  const bob = attach(box, ["a"], { cols: 60, rows: 20 });
  await bob.sees(/hello/);
  bob.type("bob\r");
  for (const person of [ann, bob]) await person.sees(/bob 20 60/);
  ann.type("a");
  await sizeIs(box, "30 100");
  ann.type("nn\r");
  for (const person of [ann, bob]) await person.sees(/^hello\nbob\nbob 20 60\nann\nann 30 100$/);
  ann.type(DETACH);
  await sizeIs(box, "20 60");
  bob.type(DETACH);
  await bob.sees(DETACHED);
  await sizeIs(box, "24 80");
});

test("read-only sends no key and no size, and shows the session truly in a window of any size", async (t) => {
  const wide = `\\033[7m${"0123456789".repeat(9)}\\033[0m`;
  const box = await session(t, ECHOES);
  const [large, small] = [
    { cols: 120, rows: 40 },
    { cols: 30, rows: 5 },
  ].map((size) => attach(box, ["--read-only", "a"], size));
  for (const person of [large, small]) await person.sees(/hello/);
  large.type("intruder\r\x03");
  await box.type("a", "one\r");
  await box.call({ action: "stdin", id: "a", data: `${"0123456789".repeat(9)}\r` });
  const rows = [`got ${"0123456789".repeat(9)}`.slice(0, 80), "67890123456789"];
  await large.sees((text) => text.endsWith(rows.join("\n")));
  await small.sees((text) => text.endsWith(rows.map((row) => row.slice(0, 30)).join("\n")));
  small.resize(80, 24);
  await small.sees((text) => text === large.text());
  large.type(DETACH);
  await large.sees(DETACHED);
  await sizeIs(box, "24 80");
  assert.doesNotMatch(await box.call({ action: "stream", id: "a", since_last: false }), /intruder|person|killed/);

  await box.start(`printf '${wide}\\033[38;2;1;2;3m界'; cat`, { name: "b" });
  const coloured = attach(box, ["-r", "b"], { cols: 100 });
  await coloured.sees(/界/);
  const { active } = coloured.xterm.buffer;
  const cell = (x) => active.getLine(active.baseY + 1).getCell(x);
  assert.ok(cell(9).isInverse());
  assert.deepEqual([cell(10).getChars(), cell(10).getFgColor(), cell(10).isInverse()], ["界", 0x010203, 0]);
});

test("the detach key can be changed, and Ctrl+B then reaches the program", async (t) => {
  const box = await session(t, "stty raw -echo; printf hello; cat -v");
  const byOption = attach(box, ["--detach-key", "C-]", "a"]);
  const bySetting = attach(box, ["a"], { env: { TERSETERM_DETACH_KEY: "F12" } });
  for (const person of [byOption, bySetting]) await person.sees(/hello/);
  byOption.type("\x02\x03\x1a\x1d");
  await byOption.sees(DETACHED);
  await bySetting.sees(/hello\^B\^C\^Z$/);
  bySetting.type("\x1b[24~");
  await bySetting.sees(DETACHED);
});

test("queries get one answer each, however many terminals are attached", async (t) => {
  const ask = String.raw`printf '\033[6n\033[c\033]11;?\007asked\r\n'`;
  const box = await session(t, `echo hello; read x; stty raw -echo; ${ask}; cat -v`);
  const people = [attach(box, ["a"]), attach(box, ["a"])];
  for (const person of people) await person.sees(/hello/);
  await box.type("a", "\r", { until: "asked" });
  // Had their terminals answered, that would come before these keys.
  for (const [n, person] of people.entries()) {
    await person.sees(/asked/);
    person.type(`<${n}>`);
    await person.sees(new RegExp(`<${n}>`));
  }
  const log = await box.call({ action: "stream", id: "a", lines: 1 });
  assert.match(log, /^\^\[\[\d+;\d+R\^\[\[\?[\d;]+c\^\[\]11;rgb:[\w/]+\^G<0><1>\n/);
});

test("a viewer that stalls holds up neither the program nor another viewer, and then catches up", async (t) => {
  const box = await session(t, `echo hello; read x; seq 1500000; echo flood over; ${ECHOES}`);
  const [stalled, other] = [attach(box, ["a"]), attach(box, ["-r", "a"], { cols: 90 })];
  for (const person of [stalled, other]) await person.sees(/hello/);
  stalled.pty.pause();
  assert.match(await box.type("a", "\r", { until: "flood over", timeout: 50 }), /flood over/);
  await other.sees(/1500000\nflood over\nhello$/);
  stalled.pty.resume();
  await stalled.sees(/1499999\n1500000\nflood over\nhello$/);
  assert.ok(stalled.received.length < 3e6, `it was sent ${stalled.received.length} of 12 million characters`);
  stalled.type("back\r");
  await stalled.sees(/got back/);
});

test(
  "a password typed by a person reaches the program, and no reply, log, viewer or file",
  needs("python3"),
  async (t) => {
    const box = await session(
      t,
      `python3 -c "import getpass; print('length', len(getpass.getpass())); input()"`,
      "Password",
    );
    const [person, onlooker] = [attach(box, ["a"]), attach(box, ["-r", "a"])];
    for (const each of [person, onlooker]) await each.sees(/Password:/);
    const waiting = box.call({ action: "stream", id: "a", until: "length \\d+", timeout: 50 });
    person.type("hunter2secret\r");
    assert.match(await waiting, /length 13\n\[matched, a person typed\]$/);
    await onlooker.sees(/length 13/);
    const files = readdirSync(box.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const everything = [
      await waiting,
      await box.call({ action: "stream", id: "a", since_last: false, strip_ansi: false }),
      await box.call({ action: "stdout", id: "a", lines: 100 }),
      JSON.stringify(await json(box, "ls")),
      onlooker.received,
      ...files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8")),
    ];
    assert.doesNotMatch(everything.join("\n"), /hunter2/);
  },
);

test("an ended session shows its last screen; wrong uses get one line", async (t) => {
  const box = await session(t, "echo hello; exit 4");
  await attach(box, ["a"]).sees(/hello\n+\[exit 4\]\ncode 0, tty same$/);
  await attach(box, ["nobody"]).sees(/^earlier work\nno session "nobody"; ended: a\ncode 1, tty same$/);
  await attach(box, ["--detach-key", "Bogus", "a"]).sees(/no key "Bogus".*code 1, tty same$/s);
  assert.match((await box.cli(["attach", "a"])).stderr, /^attach needs a terminal/);
  const own = await box.start("terseterm attach self", { name: "self", until: "another one" });
  assert.match(own, /this terminal is session "self" itself/);
});
