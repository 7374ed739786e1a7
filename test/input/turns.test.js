// Each line waits for its turn, and stops when its reader is not there.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { freePort } from "../../bench/support/sshd.js";
import { SERVER } from "../../src/wait/timings.ts";
import { bodyOf, connected, PROBING, statusOf, WAITING } from "../support/sandbox.js";
import { eventually, needs } from "../support/system.js";
import { NEEDS_SSH, sshCommand, takeFile } from "./support.js";

const patient = { timeout: 50 };
const RECIPE = "clean:\n\ttouch RAN\n";
/** Works, and reads nothing, until the test lets it go. */
const HELD = "echo up; cat gate >/dev/null";
const COUNT_SIGINTS = `
import os, signal, time
count = []
signal.signal(signal.SIGINT, lambda *_: count.append(1))
print("up", flush=True)
while not count: time.sleep(0.01)
time.sleep(0.5)
print("signals:", len(count))
`;
/** Works between its questions, and throws away what was typed meanwhile. */
const WIZARD = `
import termios, time
answers = []
for question in ["Name: ", "How many? "]:
    time.sleep(0.4)
    termios.tcflush(0, termios.TCIFLUSH)
    answers.append(input(question))
print(answers, 1 / len(answers[1]))
`;

async function inBash(t) {
  const box = await connected(t);
  await box.start("bash --norc", patient);
  await box.type("t1", "mkfifo gate\n");
  const type = (data, more) => box.type("t1", data, { ...patient, ...more });
  return { ...box, type, press: (keys) => box.press("t1", keys, patient), letGo: () => box.start("echo >gate") };
}

describe("turns", { concurrency: 3 }, () => {
  test("a shell that is seen to listen before it has acted on the Enter is not back", async (t) => {
    const { type, ...box } = await inBash(t);
    // Enter now begins a key sequence, for whose rest readline waits.
    await type(`bind 'set keyseq-timeout 1100'; bind '"\\C-mx": "y"'\n`);
    assert.equal(await type("echo $((6*7))\n"), "42\n[ready]");
    assert.doesNotMatch(await type("cat >out\nhello\n\x04"), /not typed/);
    assert.equal(takeFile(box, "out"), "hello\n");
  });

  test("lines wait for a command at work, in order; the reply counts them, and C-c drops them", async (t) => {
    const { type, press, call, letGo, ...box } = await inBash(t);
    assert.equal(await type(`${HELD}\necho a\necho b\n`, { until: "up" }), "up\n[matched, 2 lines still to type]");
    assert.equal(await type("echo c\n", { timeout: 0 }), "[running, 3 lines still to type]");
    await letGo();
    assert.equal(await call({ action: "stream", id: "t1", ...patient }), "a\nb\nc\n[ready]");

    await type(`${HELD}\ntouch RAN\n`, { until: "up" });
    assert.equal(statusOf(await press("C-c")), "[ready, status 130, dropped 1 line not yet typed]");

    const cancel = new AbortController();
    const stdin = { action: "stdin", id: "t1", data: `${HELD}\r`, keys: "t o u c h Space R A N Enter", ...patient };
    const cancelled = assert.rejects(call(stdin, { signal: cancel.signal }));
    await eventually("the command", async () => /up\n\[running/.test(await call({ action: "stdout", id: "t1" })));
    cancel.abort();
    await cancelled;
    await letGo();
    await call({ action: "stream", id: "t1", ...patient });
    assert.equal(await type("echo $((6*7))\n"), "42\n[ready]");
    assert.equal(takeFile(box, "RAN"), undefined);
  });

  test("C-z says what it throws away, and does not queue behind a parallel call's waiting line", async (t) => {
    const { type, press, ...box } = await inBash(t);
    await type(`${HELD}\n`, { until: "up" });
    await type("touch RAN\n", { timeout: 0.2 });
    assert.match(statusOf(await press("C-z")), /^\[ready, status 148, dropped 10 unread input bytes\]$/);

    await type(`${HELD}\n`, { until: "up" });
    const [, suspended] = await Promise.all([type("touch RAN\ntouch RAN\n"), press("C-z")]);
    assert.match(statusOf(suspended), /dropped \d+ /);
    assert.equal(
      bodyOf(await type("jobs | wc -l\n"))
        .split("\n")
        .at(-1),
      "2",
    );
    assert.equal(takeFile(box, "RAN"), undefined);
  });

  test("a debugger's line that is typed after the reply is shown at its prompt", needs("python3"), async (t) => {
    const { type, call, letGo, write } = await inBash(t);
    write("twice.py", "breakpoint()\nprint('up')\nopen('gate').read()\nbreakpoint()\nprint('over')\n");
    assert.match(await type("python3 twice.py\nc\nc\n", { until: "^up" }), /1 line still to type\]$/);
    await letGo();
    assert.match(await call({ action: "stream", id: "t1", until: "^over", ...patient }), /\n\(Pdb\) c\nover\n/);
  });

  test("C-c behind input that nobody reads is one signal", needs("python3"), async (t) => {
    const { write, start, type, press } = await connected(t);
    await start(`stty -echo; exec python3 ${write("count.py", COUNT_SIGINTS)}`, { until: "up", ...patient });
    await type("t1", "line\r".repeat(50_000), { timeout: 0 });
    const reply = await press("t1", "C-c", { until: "never", ...patient });
    assert.match(reply, /^signals: 1\n\[exit 0, no match, dropped \d+ unread input bytes\]$/);
  });

  test("a command is not given to a question for yes or no that nobody foresaw", async (t) => {
    const { type } = await inBash(t);
    for (const offer of ["[Y/n] ", "(yes/no)? ", "(y or [n]) "]) {
      const asks = `read -p 'Erase? ${offer}' a; echo "got $a"\r`;
      assert.match(await type(`${asks}yarn build\r`), /the rest was not typed: it asks for yes or no \(1 line\)\]$/);
      assert.match(await type("maybe\r"), /^got maybe$/m);
      assert.match(await type(`${asks}No\recho next\r`), /^got No\nnext$/m);
    }
  });

  test("nor to any other question, or to git's editor", needs("git", "vim"), async (t) => {
    const { type, press, write } = await inBash(t);
    write("ask", 'read -p "Project name: " a; echo "got $a"');
    write("kept", "");
    for (const line of ["rm -i kept", "bash ask"]) {
      assert.match(await type(`${line}\ryarn build\r`), /the rest was not typed: .* \(1 line\)\]$/);
      await press("C-c");
    }
    assert.match(await type("ls kept; bash ask\rmy app\r"), /^kept\n.*^got my app$/ms);
    const commit = "git init -q; EDITOR=vim git -c user.name=a -c user.email=a@b.test commit --allow-empty";
    assert.match(statusOf(await type(`${commit}\rgit status\r`)), /not typed: an editor would take it as text/);
  });

  test("what follows a signal waits for the program's end", async (t) => {
    const { type, press, write } = await inBash(t);
    assert.match(await type("half a line\x03echo $((6*7))\r"), /^42$/m);
    write("slow", "trap 'read -t 0.5 swallowed; exit' INT; echo up; cat gate");
    await type("bash slow\r", { until: "up" });
    assert.match(await type("\x03echo $((6*8))\r"), /^48$/m);
    await type("bash slow\r", { until: "up" });
    assert.match(await press("C-c Up Up Enter"), /^48$/m);
  });

  test("a server that is slow to end neither takes the next command, nor passes for the next server", async (t) => {
    const { type, press, write } = await inBash(t);
    const ends = `process.on("SIGINT", () => { console.log("closing"); setTimeout(process.exit, ${SERVER.shutdownMs + 1000}); })`;
    const serves = `require("net").createServer().listen(0, "127.0.0.1", () => console.log("up"))`;
    write("serve.cjs", `process.stdin.resume(); ${ends}; ${serves}`);
    await type("node serve.cjs\r", { until: "up" });
    assert.match(await press("C-c Up Enter"), /closing\n.*^up\n\[running, listening :\d+\]$/ms);
  });

  test("a prompt that indents the next line, as irb's does, gets that line", needs("python3"), async (t) => {
    const { write, start } = await connected(t);
    const polls = "while not select.select([0], [], [], 0.1)[0]: pass";
    const asks = `for sign in ["> ", "*   "]:\n  print("rb:1" + sign, end="", flush=True)\n  ${polls}\n  input()`;
    write("repl.py", `import select\n${asks}\nprint("defined")`);
    assert.match(await start("python3 repl.py", { data: "def a\rend\r", timeout: 20 }), /^defined\n\[t1 exit 0\]$/m);
  });

  test("a program's own pager is given no command", needs("gdb"), async (t) => {
    const { start, type, refused } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const reply = await start("gdb -q -nx", { data: "help all\rprint 6*7\r", rows: 8, ...patient });
    assert.match(statusOf(reply), /the rest was not typed: it has paused for a key.* \(1 line\)/);
    assert.match(await refused({ action: "stdin", id: "t1", data: "print 6*7\r" }), /^not typed: it has paused/);
    assert.match(await type("t1", "q\rprint 6*7\r", patient), /= 42$/m);
  });

  test("the text before a C-c is read first, as vim needs", needs("vim"), async (t) => {
    const { type, ...box } = await inBash(t);
    await type("vim -u NONE note\r");
    await type("inew\x03:wq\r");
    assert.equal(takeFile(box, "note"), "new\n");
  });

  test("text goes to the program that its first line starts, or nowhere", needs("python3"), async (t) => {
    const { type, ...box } = await inBash(t);
    assert.equal(await type(`cat > Makefile\n${RECIPE}`, { keys: "C-d" }), "[ready]");
    assert.equal(takeFile(box, "Makefile"), RECIPE);
    assert.match(
      await type(`cat > /no/such/file\n${RECIPE}`, { keys: "C-d" }),
      /\[ready, status 1, the rest was not typed: "cat > \/no\/such\/file" did not take it \(2 lines\)\]$/,
    );
    assert.match(await type("head -1 >/dev/null\none\n\ttouch RAN\n"), /its reader has ended \(1 line\)\]$/);

    box.write("wizard.py", WIZARD);
    assert.equal(
      await type("python3 wizard.py\ndemo\n3\necho b\n"),
      "Name: demo\nHow many? 3\n['demo', '3'] 1.0\nb\n[ready]",
    );
    assert.match(
      await type("python3 wizard.py\ndemo\n\ntouch RAN\n"),
      /status 1, .* its reader has ended \(1 line\)\]$/,
    );

    assert.equal(bodyOf(await type("false\necho on\n")), "on");
    const shiftEnter = { action: "stdin", id: "t1", data: "touch RAN", keys: "Shift+Enter" };
    assert.match(await box.refused(shiftEnter), /has not asked for Shift\+Enter/);
    assert.match(await type("exit\ntouch RAN\n"), /the program has ended \(1 line\)\]$/);
    assert.equal(takeFile(box, "RAN"), undefined);
  });

  test("a tunnel's port is no server's, and ends no wait on a far command", NEEDS_SSH, async (t) => {
    const box = await connected(t, { TERSETERM_PROBE: undefined });
    const tunnel = `ssh -L 127.0.0.1:${await freePort()}:127.0.0.1:9 `;
    await box.start((await sshCommand(box)).replace("ssh ", tunnel), patient);
    assert.match(await box.type("t1", "sleep 1.5\recho $((6*7))\r", patient), /^42$/m);
  });

  test("through ssh", NEEDS_SSH, async (t) => {
    const { type, ...box } = await inBash(t);
    const ssh = await sshCommand(box);
    const denied = await type(`${ssh.replace(/\S+@/, "no-such-user@")}\n${RECIPE}`);
    assert.match(denied, /status 255, the rest was not typed: .* \(2 lines\)\]$/);
    await type(`${ssh}\ncd\ncat >far\n${RECIPE}\x04exit\n`);
    assert.equal(takeFile(box, "far"), RECIPE);
    assert.equal(takeFile(box, "RAN"), undefined);

    await box.start(`${ssh} -t sh`, { name: "sh", ...patient });
    const typeThere = (data) => box.call({ action: "stdin", id: "sh", data, ...patient });
    assert.equal(await typeThere("echo a\nsleep 0.7; echo 42\n"), "a\n42\n[quiet, no status]");
    await box.start(`${ssh} -t 'echo up; head -1 | wc -c'`, { name: "head", until: "up", ...patient });
    assert.match(await box.refused({ action: "stdin", id: "head", data: `${"x".repeat(6000)}\n` }), /4,095/);
  });

  test("a long line behind script is refused, and the way that it names works", needs("script"), async (t) => {
    const box = await connected(t);
    const data = `${"x".repeat(6000)}\n`;
    await box.start("script -qc 'echo up; head -1 | wc -c' /dev/null", { until: "up", ...patient });
    assert.match(await box.refused({ action: "stdin", id: "t1", data }), /4,095 bytes; send it to cat >FILE/);
    await box.start("script -qc 'bash --norc' /dev/null", patient);
    assert.match(await box.type("t2", `cat >long\n${data}\x04wc -c <long\n`, patient), /^ *6001$/m);
  });

  test("a long here-document keeps its tabs and leaves no echo, with and without bracketed paste", async (t) => {
    const { type, ...box } = await inBash(t);
    for (const [paste, count] of [
      ["on", 1000],
      ["on", 40],
      ["off", 40],
    ]) {
      const text = Array.from({ length: count }, (_, n) => `\tline\t${n}\n`).join("");
      await type(`bind 'set enable-bracketed-paste ${paste}'\n`);
      assert.match(
        await type(`cat >h.txt <<E\n${text}E\nwc -l h.txt\n`),
        new RegExp(`^ *${count} h.txt\n\\[ready\\]$`),
      );
      assert.equal(takeFile(box, "h.txt"), text);
    }
  });

  test("Python's editor shows each statement's value, and input() gets one line", needs("python3.13"), async (t) => {
    const { start, type } = await connected(t);
    await start("python3.13 -q", patient);
    const text = "1+1\ndef f():\n\treturn 3\nf()\nx = input('Name: ')\nbob\nx\n";
    assert.equal(await type("t1", text, patient), `2\n3\nName: bob\n'bob'\n[${WAITING}]`);
  });

  test("dash takes Enter in the mode that a crashed program left", needs("dash"), async (t) => {
    const { start, type } = await connected(t);
    await start("dash");
    await type("t1", "stty -icanon -icrnl -echo\r");
    assert.match(await type("t1", "echo $((6*7))\r"), /42\n\[ready\]$/);
  });
});

test("a model's blocks mean at Python's plain prompt what they do in a file", needs("python3"), async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on", PYTHON_BASIC_REPL: "1" });
  const data = "def f():\n    s = '''a\n\nb'''\n\n    return s\nfor n in 1, 2: print(n)\nf()\n";
  const reply = await start("python3 -q", { data, timeout: 50 });
  assert.equal(bodyOf(reply), "1\n2\n'a\\n\\nb'\n>>>");
  const typed = async (text) => bodyOf(await type("t1", text, { timeout: 50 }));
  assert.equal(await typed("if 1:\n    print(3)\n\n# done\n"), "3");
  assert.match(await typed("for n in 1, 2: x = input('n? ')\n\n#fff\n#000\nx\n"), /'#000'$/);
  const other = `python3 -c 'while 1: print(repr(input(">>> ")))'`;
  assert.doesNotMatch(await start(other, { data: "for one: this\nthat\n", timeout: 50 }), /''/);
});

test("a call behind one line that waits for its turn keeps its timeout", async (t) => {
  const { start, type } = await connected(t);
  await start("bash --norc", { timeout: 50 });
  await type("t1", "echo up; sleep 999\r", { until: "^up", timeout: 50 });
  await type("t1", "echo 'a\tb'\r", { timeout: 0.1 });
  const reply = await type("t1", "echo next\r", { timeout: 0.1 });
  assert.match(statusOf(reply), PROBING ? /2 lines still to type\]$/ : /^\[running/);
});

test("zsh's prompt within a here-document is not taken for its first", needs("zsh"), async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on", TERSETERM_PROBE: "off" });
  await start("zsh -f", patient);
  // Each line races the prompt's mark.
  const text = `${"line\r".repeat(40)}  EOF\r`;
  assert.equal(await type("t1", `wc -l <<EOF\r${text}EOF\r`, patient), "41\n[ready]");
});
