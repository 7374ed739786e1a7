// States that must not mislead: stuck is not finished, a guess is not ready, and a plain prompt is no timeout.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, PROBING, ROOT, statusOf, WAITING } from "../support/sandbox.js";
import { eventually, gate, needs } from "../support/system.js";

const patient = { timeout: 50 };
const READINESS = join(ROOT, "bench/readiness");
const misleading = (kind) => ({ args: ["python3", join(READINESS, "misleading.py"), kind], ...patient });

describe("honest states", { concurrency: 6 }, () => {
  for (const shell of ["bash --norc", "zsh -f", "dash"]) {
    test(`${shell}: a command that reads, and one that is unfinished`, needs(shell.split(" ")[0]), async (t) => {
      const { start, type, press } = await connected(t);
      await start(shell, patient);
      const stuck = (name) => (PROBING ? `[ready, in ${name}]` : "[running]");
      const briefly = { timeout: PROBING ? 50 : 0.3 };
      assert.equal(await type("t1", "grep needle\r", briefly), stuck("grep"));
      assert.equal(statusOf(await type("t1", "a needle\r", briefly)), stuck("grep"));
      // Without the probe it is not known that grep took that line, so the prompt may not be the last.
      assert.equal(statusOf(await press("t1", "C-d", patient)), `[${WAITING}]`);
      assert.equal(await type("t1", "read x\r", briefly), stuck("read"));
      assert.equal(statusOf(await type("t1", "x\r", patient)), `[${WAITING}]`);

      assert.equal(statusOf(await type("t1", "cat <<E\n  E\necho next\n", patient)), "[ready, unfinished command]");
      assert.match(await type("t1", "E\r", patient), /^ {2}E\necho next\n(.*\n)?\[ready\]$/);
      assert.equal(statusOf(await type("t1", "echo 'open\r", patient)), "[ready, unfinished command]");
    });
  }

  test("a shell without marks says once that it tells no status", async (t) => {
    const { start, type } = await connected(t);
    await start("bash --norc", patient);
    await type("t1", "env -i /bin/bash --norc\r", patient);
    assert.equal(await type("t1", "false\r", patient), `[${WAITING}, no status]`);
    assert.equal(await type("t1", "false\r", patient), `[${WAITING}]`);
    assert.equal(statusOf(await type("t1", "echo 'open\r", patient)), `[${WAITING}, unfinished command]`);
    await type("t1", "'; exit\r", patient);
    assert.equal(await type("t1", "false\r", patient), "[ready, status 1]");
    const unseen = await type("t1", "exec 2>errors\r", { timeout: PROBING ? 50 : 0.3 });
    assert.equal(unseen, PROBING ? "[ready, no status]" : "[running]");
  });

  test("text for a program that has gone, or never came, does not run in the shell", needs("python3"), async (t) => {
    const { start, type, cli, write, dir } = await connected(t);
    await start("bash --norc", patient);
    write(
      "ask.py",
      "import os, threading, time\ndef leave():\n while not os.path.exists('go'): time.sleep(.02)\n os._exit(3)\nthreading.Thread(target=leave).start()\ninput('Name? ')",
    );
    await type("t1", "python3 ask.py\r", patient);
    write("go", "");
    await eventually("the shell is back", async () => /status 3/.test((await cli(["stdout", "t1"])).stderr));
    assert.match(await type("t1", "touch RAN\r"), /\[ready, status 3, not typed: "python3 ask.py" has ended\]$/);
    assert.equal(await type("t1", "echo again\r", patient), "again\n[ready]");
    for (const data of [
      "python3 none.py\rbob\rtouch RAN\r",
      "cat head.txt - > no/file\rsome notes\rtouch RAN\r",
      "ls | head -1; mkdir -p $(echo d); cat > no/file; ls\rtouch RAN\r",
      "cat > no/file; ls\rtouch RAN\r",
      "cat > no/file && echo 'saved (ok)' | tee log\rtouch RAN\r",
      "python3 none.py | grep total\rbob\rtouch RAN\r",
      "nvim-none f\ri\rtouch RAN\r",
      "python3 -m pdb none.py\rp 1 >RAN\r",
      "cd none && python3; echo done\rx = 1 > RAN\r",
      "(cd none && env A=1 python3)\rx = 1 > RAN\r",
      "cd none && docker run -it img; echo back\rtouch RAN; ls\r",
      "cd none && .venv/bin/python3.12 -i app.py\rx = 1 > RAN\r",
      "cd none && bash\rtouch RAN\r",
      "chroot none\rtouch RAN\r",
      "python3 --none 2>&1 | tee log\rx = 1 > RAN\r",
    ])
      assert.match(await type("t1", data, patient), /the rest was not typed: .* did not take it/, data);
    assert.ok(!existsSync(join(dir, "RAN")));
    assert.match(await type("t1", "seq 3 | (cd . && cat > out)\rexpr 6 + 36\r", patient), /^42$/m);
    assert.match(await type("t1", "cd none && python3; true\recho $((6 + 36))\r", patient), /^42$/m);
    assert.match(await type("t1", "ls none\rnone --version\rexpr 6 + 36\r", patient), /^42$/m);
  });

  test("a line that is typed ahead of a flood has its own output in the reply, and its echo is no match", async (t) => {
    const { start, type, call, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
    await start("bash --norc", patient);
    await type("t1", `${gate("go")}; seq 7000\r`, { timeout: 0 });
    // A line that begins with a program's name would be held.
    const reply = type("t1", "{ sleep .5; seq 70001 70010; echo DONE $((40 + 2)); }\r", { until: "DONE", ...patient });
    await eventually("the echo", async () => /DONE/.test(await call({ action: "stdout", id: "t1" })));
    write("go", "");
    assert.match(await reply, /^70001\n.*^70010\nDONE 42$/ms);
  });

  test("nor does it crowd out the output of the command that it waited for", async (t) => {
    const { start, type, call, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
    await start("bash --norc", patient);
    await type("t1", `${gate("go")}; seq 100000 101000\r`, { timeout: 0 });
    const reply = type("t1", "{ echo DONE $((40 + 2)); }\r", { until: "DONE 42", ...patient });
    await eventually("the echo", async () => /DONE/.test(await call({ action: "stdout", id: "t1" })));
    write("go", "");
    assert.doesNotMatch(await reply, /omitted/);
  });

  test("a background job's output, a comment and half a line mislead nobody", async (t) => {
    const { start, type, call, write } = await connected(t);
    await start("bash --norc", patient);
    await type("t1", `(${gate("go")}; echo late) & disown\r`, patient);
    write("go", "");
    assert.match(await call({ action: "stream", id: "t1", ...patient }), /late\n\[ready\]$/);
    assert.equal(statusOf(await type("t1", "false\n# note\ntrue\n", patient)), "[ready, status 1 from false]");
    const half = await type("t1", "cat >n\rabc", { keys: "C-d", timeout: PROBING ? 50 : 1 });
    assert.equal(statusOf(half), PROBING ? "[ready, in cat]" : "[running]");
  });

  test("fish's read takes one line, and C-c gives a new prompt even on an empty one", needs("fish"), async (t) => {
    const { start, type, write } = await connected(t);
    write(".local/share/fish/generated_completions/none", "");
    await start("fish", patient);
    assert.equal(await type("t1", "read x\r", patient), `read>\n[${WAITING}]`);
    assert.match(await type("t1", "bob\recho got $x\r", patient), /^got bob\n.*\n\[ready\]$/m);
    assert.match(await type("t1", "\x03", patient), /\^C.*\n\[ready\]$/);
  });

  test("a prompt on the line of a hidden answer is seen without the kernel", async (t) => {
    const { start, type } = await connected(t, { TERSETERM_PROBE: "off" });
    await start("bash --norc", patient);
    await type("t1", "echo up; read -s word\r", { until: "^up", ...patient });
    assert.match(await type("t1", "secret\r", patient), /\[quiet\]$/);
  });

  test("a request in so many words is a prompt", needs("python3"), async (t) => {
    const { start } = await connected(t);
    const programs = [
      "printf 'Press any key to continue...'; read -n1 -s",
      "echo 'Press ENTER to continue'; read x",
      "printf 'Enter your name '; read x",
      "printf 'Overwrite it (y/n) . . . '; read x",
    ];
    const replies = await Promise.all(programs.map((command) => start(command, patient)));
    for (const reply of replies) assert.match(statusOf(reply), new RegExp(`^\\[t\\d ${WAITING}\\]$`), reply);
  });

  test("a question that a thread waits on ends the wait, however its line ends", needs("python3"), async (t) => {
    const { start, type, write } = await connected(t);
    const questions = [
      "What is your name?\n",
      "Overwrite? [no]:  ",
      ...(PROBING ? ["Wert:\n", "Name eingeben ", "[1] add\n[2] quit\n"] : []),
    ];
    write(
      "ask.py",
      `import os, threading, time
def ask():
    for question in ${JSON.stringify(questions)}:
        print(question, end="", flush=True)
        os.read(0, 99)
def tick():
    while True: time.sleep(3)
threading.Thread(target=tick, daemon=True).start()
thread = threading.Thread(target=ask); thread.start(); thread.join()`,
    );
    await start("bash --norc", patient);
    for (const [n, question] of questions.entries()) {
      const reply = await type("t1", n === 0 ? "python3 ask.py\r" : "x\r", { timeout: 20 });
      assert.ok(reply.includes(question.trim()), reply);
      assert.match(statusOf(reply), /^\[(quiet|ready)/, question);
    }
  });

  test("numbered steps are no menu, though a thread listens", needs("python3"), async (t) => {
    const { start, type, write } = await connected(t);
    write(
      "job.py",
      `import os, threading, time
def work():
    for step, seconds in [("1. Connect", 0.8), ("2. Migrate", 3), ("done", 0)]:
        print(step, flush=True)
        time.sleep(seconds)
threading.Thread(target=lambda: os.read(0, 99), daemon=True).start()
thread = threading.Thread(target=work); thread.start(); thread.join()`,
    );
    await start("bash --norc", patient);
    assert.equal(
      await type("t1", "python3 job.py\recho next\r", patient),
      "1. Connect\n2. Migrate\ndone\nnext\n[ready]",
    );
  });

  test("node inspect is at a prompt", async (t) => {
    const { start, type, write } = await connected(t);
    write("a.js", "const a = 6;\nconsole.log(a * 7);\n");
    await start(`${process.execPath} inspect --port=0 a.js`, { until: "Break on start", ...patient });
    assert.match(await type("t1", "exec 6*7\r", patient), /42\n(debug>\n)?\[quiet\]$/);
  });

  test("but not while its program runs, and the next line waits for the breakpoint", async (t) => {
    const { start, type, call, write } = await connected(t);
    write("a.js", 'while (!require("fs").existsSync("go"));\nconst a = 42;\ndebugger;\n');
    await start(`${process.execPath} inspect --port=0 a.js`, { until: "Break on start[^]*debug>", ...patient });
    assert.match(await type("t1", "c\rexec a\r", { timeout: 1 }), /\[running.*1 line still to type\]$/);
    write("go", "");
    assert.match(await call({ action: "stream", id: "t1", until: "^42", ...patient }), /break in a.js:3.*^42$/ms);
  });

  test(
    "a label that looks like a prompt is never ready, and fools a guess at most once",
    needs("python3"),
    async (t) => {
      const { call, type } = await connected(t);
      const chat = (kind) => ({ args: [process.execPath, join(READINESS, "chat.js"), kind], ...patient });
      const programs = [misleading("label"), misleading("thread"), misleading("no-echo"), chat("request")];
      const talk = async (program, name) => {
        await call({ action: "start", name, ...program });
        const first = await type(name, "6 1\r", patient);
        if (!first.includes("42")) {
          assert.match(statusOf(first), /^\[quiet/, name);
          await call({ action: "stream", id: name, until: "42\\n", ...patient });
        }
        assert.match(await type(name, "7 1\r", patient), /: 49\n/, name);
      };
      await Promise.all(programs.map((program, n) => talk(program, `p${n}`)));
    },
  );

  test("a label that names work gets no answer that is for the question after it", async (t) => {
    const { start, write } = await connected(t, { TERSETERM_PROBE: "off" });
    write(
      "setup",
      'read -p "Name: " a; printf "Resolving deps: "; sleep 1; read -t 0 && echo early; read -p "Token: " b; echo "got $b"',
    );
    const reply = await start("bash setup", { data: "demo\rkey\r", until: "got", ...patient });
    assert.match(reply, /got key/);
    assert.doesNotMatch(reply, /early/);
  });

  test("a program's own word holds a wait at its own prompt", needs("python3"), async (t) => {
    const { call, type } = await connected(t);
    const talk = async (name) => {
      await call({ action: "start", name, ...misleading(name) });
      assert.equal(await type(name, "6 1\r", patient), `42\n[${WAITING}]`, name);
    };
    await Promise.all(["reports", "frame"].map(talk));
  });

  test("a report ends a wait as ready, and dies with the program that made it", async (t) => {
    const { start, type, write } = await connected(t);
    const report = (state) => `printf '\\033]7501;state=${state}\\033\\\\'`;
    write(
      "agent",
      `${report("idle")}; read x; ${report("working")}; printf '> '; sleep 0.5; echo 42; ${report("blocked")}; sleep 99`,
    );
    assert.equal(await start("sh agent", patient), "[t1 ready]");
    assert.equal(await type("t1", "go\r", patient), "> 42\n[ready]");

    write("dies", report("working"));
    await start("env -i /bin/bash --norc", patient);
    assert.equal(await type("t2", "/bin/sh dies\r", patient), `[${WAITING}, no status]`);
  });

  test("numbered lines that scroll through a screen are no clock", async (t) => {
    const { call } = await connected(t);
    const script = `
      process.stdin.setRawMode(true).resume();
      let n = 100;
      process.stdout.write("\\x1b[?1049h");
      const timer = setInterval(() => {
        const rows = [0, 1, 2, 3, 4].map((row) => "item " + (n + row)).join("\\r\\n");
        process.stdout.write("\\x1b[H" + rows + (++n > 150 ? "\\r\\nend" : ""));
        if (n > 150) clearInterval(timer);
      }, 60);`;
    assert.match(await call({ action: "start", args: [process.execPath, "-e", script], ...patient }), /\bend\n/);
  });
});
