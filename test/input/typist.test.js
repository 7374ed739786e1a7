// Typing into real programs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { bodyOf, connected, PROBING, statusOf, WAITING, WORKLOADS } from "../support/sandbox.js";
import { needs } from "../support/system.js";

/** Like the input box of a terminal agent: Enter within 120 ms of text is a newline, and so is one inside a paste. */
const CHAT = String.raw`
import os, re, time, tty
tty.setraw(0)
os.write(1, b"\x1b[?2004h> ")
text, last, pasting = "", 0, False
while True:
    for token in re.findall(r"\x1b\[20[01]~|.", os.read(0, 65536).decode(), re.S):
        if len(token) > 1: pasting = token[4] == "0"
        elif token != "\r": text += token
        elif pasting or time.monotonic() - last < 0.12: text += "\n"
        else:
            os.write(1, f"\r\nsubmitted {text!r}\r\n> ".encode())
            text = ""
            continue
        last = time.monotonic()
`;
/** The same on a busy machine: it goes on drawing, but gets to the text late, and only then begins to count. */
const SLOW_CHAT = String.raw`
import os, select, time, tty
tty.setraw(0)
os.write(1, b"\x1b[?2004h> ")
text, last = "", 0
while True:
    select.select([0], [], [])
    for _ in range(0 if text else 10):
        os.write(1, b"\x1b[m")
        time.sleep(0.05)
    for key in os.read(0, 65536).decode():
        if key == "\r" and time.monotonic() - last >= 0.12:
            os.write(1, f"\r\nsubmitted {text!r}\r\n> ".encode())
            text = ""
        else:
            os.write(1, key.encode())
            text, last = text + key, time.monotonic()
`;
const NESTED = "def f(n):\n    if n:\n        for i in [1]:\n            n += i\n    return n * 2\n";

describe("typing", { concurrency: 3 }, () => {
  test("escapes sent double are decoded", needs("python3"), async (t) => {
    const { start, type } = await connected(t);
    await start("python3 -q");
    assert.equal(await type("t1", "6*7\\r"), `42\n[${WAITING}]`);
    await start("echo up; exec sleep 99", { until: "up" });
    assert.equal(await type("t2", "\\x03"), "^C\n[killed SIGINT]");
  });

  test("all other backslashes are text", async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc");
    assert.match(await type("t1", "printf %s 'a\\nb\\\\c' | wc -c\r"), /^ *7\n\[ready\]$/);
  });

  test("arrows follow the program's cursor mode", needs("python3"), async (t) => {
    const { start, press } = await connected(t);
    await start(`python3 ${join(WORKLOADS, "menu.py")}`);
    assert.equal(await press("t1", "Down Down Enter"), "picked: cherry\n[exit 0]");
  });

  test("keys follow the mode of the program that data has just started", needs("python3"), async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc");
    const reply = await type("t1", `python3 ${join(WORKLOADS, "menu.py")}\r`, { keys: ["Down*3", "Enter"] });
    assert.match(reply, /picked: date\n\[ready\]$/);
  });

  test("Enter submits exactly once in a chat-style program", needs("python3"), async (t) => {
    const { write, start, type, press } = await connected(t);
    await start(`python3 ${write("chat.py", CHAT)}`);
    assert.equal(bodyOf(await type("t1", "hello\r")), "submitted 'hello'");
    assert.equal(bodyOf(await type("t1", "one\n\ttwo\n")), "submitted 'one\\n\\ttwo'");
    assert.equal(bodyOf(await type("t1", "by key", { keys: "Enter" })), "submitted 'by key'");
    const [, second] = await Promise.all([type("t1", "split", { timeout: 0 }), press("t1", "Enter")]);
    assert.equal(bodyOf(second), "submitted 'split'");
  });

  test("Enter waits until a chat-style program has shown the text", needs("python3"), async (t) => {
    const { write, start, type } = await connected(t);
    await start(`python3 ${write("chat.py", SLOW_CHAT)}`);
    assert.equal(bodyOf(await type("t1", "hello there\r")), "submitted 'hello there'");
  });

  test("keystrokes to vim stay keystrokes", needs("vim"), async (t) => {
    const { dir, start, type } = await connected(t);
    await start("vim a.txt");
    assert.equal(statusOf(await type("t1", "ihello\x1b:wq\r")), "[exit 0]");
    assert.equal(readFileSync(join(dir, "a.txt"), "utf8"), "hello\n");
    await start("vim a.txt");
    assert.equal(statusOf(await type("t2", ":s/h/j/\n:wq\n")), "[exit 0]");
    assert.equal(readFileSync(join(dir, "a.txt"), "utf8"), "jello\n");
  });

  test("a lone Escape is waited out", needs("vim"), async (t) => {
    const { start, type, press } = await connected(t);
    await start("vim a.txt");
    assert.match(await type("t1", "iabc"), /INSERT/);
    assert.match(await press("t1", "Escape"), /cursor 1:3\]$/);
  });

  for (const python of ["python3.11", "python3.13"]) {
    test(`${python} gets a nested def as it was written`, needs(python), async (t) => {
      const { start, type, refused } = await connected(t);
      await start(`${python} -q`, { timeout: 30 });
      assert.equal(await type("t1", `${NESTED}\n`), `[${WAITING}]`);
      assert.equal(bodyOf(await type("t1", "f(20)\r")), "42");
      const tabbed = "def g():\n\treturn len('a\tb')\n\n";
      if (python === "python3.13")
        assert.match(await refused({ action: "stdin", id: "t1", data: tabbed }), /tab inside a line/);
      await type("t1", python === "python3.13" ? tabbed.replace("a\tb", "a\\tb") : tabbed);
      assert.equal(bodyOf(await type("t1", "g()\r")), "3");
      assert.doesNotMatch(await type("t1", NESTED.replace("f(", "h(")), /Error/);
      await type("t1", "\r");
      assert.equal(bodyOf(await type("t1", "h(1)\r")), "4");
    });
  }

  for (const shell of ["bash --norc", "zsh -f", "dash"]) {
    test(
      `${shell} keeps the tabs of a here-document, and passes later lines to a command`,
      needs(shell.split(" ")[0]),
      async (t) => {
        const { dir, start, type } = await connected(t);
        await start(shell);
        const reply = await type("t1", "cat >Makefile <<E\nall:\n\techo\thi\nE\n");
        assert.equal(reply, "[ready]");
        assert.equal(readFileSync(join(dir, "Makefile"), "utf8"), "all:\n\techo\thi\n");
        if (shell !== "dash") assert.match(await type("t1", "read x; echo got $x\nit\n"), /^got it$/m);
      },
    );
  }

  test("gdb gets several commands one by one", needs("gdb"), async (t) => {
    const { start, type } = await connected(t);
    await start("gdb -q", { timeout: 30 });
    const reply = await type("t1", "shell sleep 1; echo slept\np 6*7\ndefine two\n\tp 2\nend\ntwo\n", { timeout: 30 });
    assert.match(bodyOf(reply), /^slept\n\$1 = 42\n(Type .*\nEnd .*\n)\$2 = 2$/);
    assert.equal(statusOf(reply), `[${WAITING}]`);
  });

  test("sqlite3 gets dot commands and a statement of several lines", needs("sqlite3"), async (t) => {
    const { start, type } = await connected(t);
    await start("sqlite3");
    assert.equal(await type("t1", ".mode csv\nselect\n\tlength('a\tb'),\n2;\n"), `3,2\n[${WAITING}]`);
  });

  test("a line over the kernel's limit arrives whole or is refused, and is never cut", async (t) => {
    const { start, type, press, refused } = await connected(t);
    const data = `${"x".repeat(5000)}\r`;
    await start("wc -c", { timeout: PROBING ? 30 : 0.2 });
    if (PROBING) await type("t1", data);
    else assert.match(await refused({ action: "stdin", id: "t1", data }), /4,095/);
    assert.match(await press("t1", "C-d"), PROBING ? /^ *5001\n/m : /^ *0\n/m);

    await start("echo up; sleep 99", { until: "up" });
    assert.match(await refused({ action: "stdin", id: "t2", data }), /4,095/);
    await type("t2", "x".repeat(3000), { timeout: 0 });
    assert.match(await refused({ action: "stdin", id: "t2", data: "x".repeat(2000) }), /4,095/);
  });

  test("a line editor takes a line of any length", async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc");
    assert.match(await type("t1", `echo ${"x".repeat(20_000)} | wc -c\r`, { timeout: 50 }), /^ *20001\n\[ready\]$/);
    assert.match(
      await type("t1", `sleep 0.2\necho ${"y".repeat(6000)} | wc -c\r`, { timeout: 50 }),
      /^ *6001\n\[ready\]$/m,
    );
  });

  test("output that equals the input is not taken for its echo", async (t) => {
    const { start, type } = await connected(t);
    await start("stty -echo; echo up; cat", { until: "up" });
    assert.equal(bodyOf(await type("t1", "same\r", { until: "same" })), "same");
  });

  test("output that equals the next typed line is not taken for its echo", needs("dash"), async (t) => {
    const { start, type } = await connected(t);
    await start("dash");
    assert.match(await type("t1", "echo true\ntrue\n"), /\btrue$/m);
  });

  test(
    "a plain shell is typed to rightly after a command has changed the terminal's mode",
    needs("dash"),
    async (t) => {
      const { start, type } = await connected(t);
      await start("dash");
      await type("t1", "stty -echo -icanon\r");
      assert.match(await type("t1", "echo $((6*7))\r"), /42\n/);
      // Split as for canonical mode, the line would have end-of-file keys in it.
      assert.match(await type("t1", `echo ${"x".repeat(6000)} | wc -c\r`, { timeout: 50 }), /\b6001\n/);
      await type("t1", "stty echo icanon\r");
      assert.match(await type("t1", "printf 'Code: '; stty -echo; read code\r"), /^Code:\n\[ready, hidden input\]$/);
    },
  );

  test("a line that a key changed is shown", async (t) => {
    const { write, start, type, press } = await connected(t);
    write("unique-name.txt", "");
    await start("bash --norc");
    assert.equal(await type("t1", "ls uniq"), "[ready]");
    assert.match(await press("t1", "Tab"), /^bash\S+ ls unique-name.txt\n\[ready\]$/);
    assert.equal(await press("t1", "Enter"), "unique-name.txt\n[ready]");
  });
});
