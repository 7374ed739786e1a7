// Replies from programs that scroll a full-screen view, die in one, or only look as if they painted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, connected, statusOf } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const range = (count) => Array.from({ length: count }, (_, n) => n + 1);
/** Answers each line with 60, redrawing all its rows for each. */
const CHAT = String.raw`
const lines = [];
const draw = (state) => {
  const view = [...lines.slice(-20), ...Array(20).fill("")].slice(0, 20);
  process.stdout.write("\x1b[H" + ["Chat", ...view, "-----", state, "> "].join("\x1b[K\r\n") + "\x1b[K");
};
let turn = 0;
process.stdin.setRawMode(true).on("data", (key) => {
  if (!key.includes("\r")) return;
  turn++;
  for (let n = 1; n <= 60; n++) draw("busy", lines.push("answer " + turn + " point " + n));
  draw("idle after " + turn);
});
process.stdout.write("\x1b[?1049h");
draw("idle");
`;
/** Takes keys and hides its cursor as vitest does, and runs again at a signal. */
const SLOW_PAGER = String.raw`draw() { tput clear; seq -f "$1 %g" 20; }
tput smcup; draw old; read -sn1; sleep 0.4
for n in 1 2; do printf '\033[24H\n\n'; draw row; done
printf end:; read -sn1`;

const WATCHER = String.raw`
let run = 0;
const print = () => console.log("\x1bc\x1b[?25lRUN " + ++run + "\nFAIL sum\n  expected 3\n  got " + (run + 3) + "\nWaiting " + process.pid);
process.stdin.setRawMode(true).resume();
process.on("SIGUSR2", print);
print();
`;

test("what scrolls through a full-screen view", async (t) => {
  const { call, start, type, press, write } = await connected(t);
  write(
    "long.txt",
    range(200)
      .map((n) => `line ${n}\n`)
      .join(""),
  );

  await t.test("an answer comes whole, each line once, and stays searchable", async () => {
    write("chat.cjs", CHAT);
    await start("node chat.cjs", { name: "chat", until: "idle" });
    for (const turn of [1, 2]) {
      const reply = await type("chat", "go\r", { until: `idle after ${turn}` });
      assert.deepEqual(
        reply.match(/answer \d point \d+/g),
        range(60).map((n) => `answer ${turn} point ${n}`),
      );
    }
    assert.equal(bodyOf(await call({ action: "stream", id: "chat", grep: "1 point 7$" })), "7:answer 1 point 7");
    assert.match(await call({ action: "stream", id: "chat", until: "2 point 50", timeout: 0.1 }), /no match/);
  });

  await t.test("grep also finds the rows that are still on the screen", async () => {
    const grep = (pattern, more) => call({ action: "stream", id: "chat", grep: pattern, ...more });
    assert.equal(bodyOf(await grep("point 60$")), "60:answer 1 point 60\n21:10:answer 2 point 60");
    for (const more of [{}, { lines: 1 }, { from: 500 }, { timeout: 0.1 }]) {
      const reply = await grep("2 point 59", more);
      assert.equal(bodyOf(reply), "20:8:answer 2 point 59");
      assert.doesNotMatch(statusOf(reply), /no match/);
    }
    assert.equal(await grep("2 point 59", { id: undefined }), "chat:20:8:answer 2 point 59\n[1 found, 1 searched]");
    assert.match(await grep("2 point 59", { from: 1, lines: 5 }), /^\[.*no match/, "only those lines were asked for");
    assert.match(await grep("point 61"), /^\[.*no match/);
  });

  await t.test("a shell without marks that is left on the alternate screen loses nothing", async () => {
    await start("env -u ENV PS1='$ ' sh -i; :", { name: "bare" });
    await type("bare", "printf '\\033[?1049h'\r");
    const reply = await type("bare", "echo ERROR; seq 100\r", { until: "^100$" });
    assert.deepEqual(reply.match(/^(ERROR|\d+)$/gm), ["ERROR", ...range(100).map(String)]);
  });

  await t.test("a curses program that dies in a shell leaves its traceback", needs("python3"), async () => {
    write("dies.py", "import curses\ncurses.initscr().refresh()\nraise ValueError('bo' + 'om')\n");
    await start("bash --norc", { name: "sh" });
    assert.match(await type("sh", "python3 dies.py\r"), /^Traceback[\s\S]*ValueError: boom\n\[ready, status 1\]$/);
  });

  await t.test("pages that the reader's own keys skip are not sent", needs("less"), async () => {
    await start("less long.txt", { name: "less", until: "line 23" });
    assert.match(await press("less", "PgDn*3"), /^line 70\n/);
    assert.equal(bodyOf(await type("less", "q", { until: "never" })), "");
  });

  await t.test("nor are the pages that its commands jump from", needs("less"), async () => {
    const reply = await start("less long.txt", { name: "jumps", data: "G?line 40$\r" });
    assert.match(reply, /^«line 40»\nline 41\n/);
    assert.match(statusOf(reply), /, lines 1-\d+ scrolled by\]$/);
  });

  await t.test("nor a copy of its first rows, which a slow pager leaves as it draws them again", async () => {
    write("pager", SLOW_PAGER);
    await start("bash -c 'exec -a less bash pager'", { name: "again", until: "old 20" });
    const reply = await type("again", "r", { until: "end:" });
    assert.match(reply, /end:/);
    assert.equal(reply.match(/row 1$/gm).length, 1, reply);
  });

  await t.test("an editor that is changed and closed in one call leaves no stray rows", needs("vim"), async () => {
    await start("vim -u DEFAULTS -n long.txt; echo closed", { name: "vim", until: "line 23" });
    assert.equal(await type("vim", ":2d\r:3s/line/row/\r:wq\r", { until: "never" }), "closed\n[exit 0, no match]");
  });

  await t.test("a watcher's next run is a log, though it takes keys and hides its cursor", async () => {
    write("watcher.cjs", WATCHER);
    const pid = Number(/Waiting (\d+)/.exec(await start("node watcher.cjs", { name: "w", until: "Waiting" }))[1]);
    for (const run of [2, 3]) {
      process.kill(pid, "SIGUSR2");
      const reply = await call({ action: "stream", id: "w", until: `RUN ${run}[^]*Waiting` });
      assert.equal(bodyOf(reply), `RUN ${run}\nFAIL sum\n  expected 3\n  got ${run + 3}\nWaiting ${pid}`);
    }
  });

  await t.test("a link and a notification are told once, and a long line of emoji is still known as echo", async () => {
    await start("bash --norc", { name: "b" });
    const printed = String.raw`\033]8;;https://example.com/r]1\007report\033]8;;\007\n\033]9;report\007\033]9;Deployed\007`;
    write("tell", `printf '${printed}'`);
    const reply = await type("b", "sh tell\r");
    assert.equal(statusOf(reply), '[ready, link "report" https://example.com/r%5D1, notified "Deployed"]');
    assert.equal(await type("b", `: ${"⚠️ 👩‍💻 warn ".repeat(20)}\r`), "[ready]");
  });
});
