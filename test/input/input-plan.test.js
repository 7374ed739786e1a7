// The plan, for recorded readers and for described ones, with no real time.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { entersShell, heredocEndOf, sessionIn, whatOpens } from "../../src/input/command-line.ts";
import { planStep, refuseEarly } from "../../src/input/input-plan.ts";
import { encodeKey, parseKeys } from "../../src/input/keys.ts";
import { byLine, plainly, strokesOf } from "../../src/input/strokes.ts";
import { NO_PAST } from "../../src/input/target.ts";
import { RAW } from "../../src/os/pty/tty-mode.ts";
import { CallError } from "../../src/protocol/errors.ts";
import { seeded } from "../support/terminal-text.js";
import { traceOf } from "../wait/fixtures.js";
import { replayTyping } from "./replayed.js";

const paste = (text) => `\x1b[200~${text}\x1b[201~`;
const NO_MODES = { alternate: false, paste: false, extendedKeys: false };
const PASTES = { ...NO_MODES, paste: true };
const reader = (facts) => ({
  platform: "linux",
  mode: RAW,
  modes: NO_MODES,
  prompt: "",
  argv: [],
  past: NO_PAST,
  ...facts,
});
const BASH = reader({ argv: ["bash"], prompt: "$ ", marked: "ours", modes: PASTES });
const FAR_CAT = reader({ argv: ["ssh"], relayed: true, past: { ...NO_PAST, prompted: true, command: "cat >f" } });

/** The writes of each step, if the reader stays the same. */
function writes(text, target) {
  const strokes = byLine(strokesOf([{ text }]));
  const steps = [];
  for (let at = 0; at < strokes.length; at = steps.at(-1).next) steps.push(planStep(strokes, at, target));
  return steps.map(({ chunks }) => chunks.map(plainly));
}

test("a program that throws away waiting keys gets them one by one, an arrow as one", () => {
  const onScreen = (...argv) => writes("cw\x1b[Dé", reader({ argv, modes: { ...NO_MODES, alternate: true } }));
  assert.deepEqual(onScreen("python3", "-O", "/usr/bin/ranger"), [["c", "w", "\x1b[D", "é"]]);
  assert.deepEqual(onScreen("vim", "ranger"), [["cw\x1b[Dé"]]);
});

test("two lines with a tab, for each recorded reader", () => {
  const quoted = [["a\x16\tb\r"], ["c\r"]];
  const pastedTab = [[`a${paste("\t")}b\r`], ["c\r"]];
  const expected = {
    bash: pastedTab,
    zsh: pastedTab,
    fish: pastedTab,
    ssh: pastedTab,
    dash: [["a\tb\n"], ["c\n"]],
    "sh-behind-ssh": quoted,
    "dash-behind-script": quoted,
    gdb: quoted,
    pdb: quoted,
    sqlite3: quoted,
    "python-3-11": quoted,
    "python-3-13": /tab inside a line/,
    vim: [["a\tb\rc\r"]],
  };
  for (const [name, wanted] of Object.entries(expected)) {
    for (const evidence of ["probe", "blind"]) {
      const { target } = [...replayTyping(traceOf(`${name}.${evidence}`))].find((step) => step.target);
      const plan = () => writes("a\tb\nc\n", target);
      if (wanted instanceof RegExp) assert.throws(plan, wanted);
      else assert.deepEqual(plan(), wanted, `${name}.${evidence}`);
    }
  }
});

test("on Windows each line to Python ends in CR, and nothing is quoted", () => {
  const python = reader({ platform: "win32", mode: undefined, argv: ["python.exe"], prompt: ">>> " });
  assert.deepEqual(writes("def f():\n\treturn 1\n\n", python), [["def f():\r"], ["\treturn 1\r"], ["\r"]]);
  const powershell = { ...python, argv: ["pwsh.exe"], prompt: "PS C:\\> ", marked: "ours" };
  assert.deepEqual(writes(`${"x".repeat(5000)}\n`, powershell), [[`${"x".repeat(5000)}\r`]]);
  assert.throws(() => writes("echo 'a\tb'\n", powershell), /cannot be given a tab/);
});

test("IPython gets a statement at a time, and an input box all of its text", () => {
  const ipython = reader({ argv: ["python3", "ipython"], prompt: "In [1]: ", modes: PASTES });
  assert.deepEqual(writes("1\nif a:\n  b\n2\n", ipython), [["1\r"], [`${paste("if a:\r  b\r")}\r`], ["2\r"]]);
  for (const box of [{ prompt: "> " }, { prompt: "ask ", drawn: true }])
    assert.deepEqual(writes("a\nb\n", reader({ ...box, modes: PASTES })), [[paste("a\rb"), "\r"]]);
});

test("only a tab that ends the text asks for completion", () => {
  assert.deepEqual(writes("ls uni\t", BASH), [["ls uni\t"]]);
  assert.deepEqual(writes("ls uni\t\n", BASH), [["ls uni\t\r"]]);
  assert.deepEqual(writes("a\t\nls uni\t", BASH), [[`a${paste("\t")}\r`], ["ls uni\t"]]);
});

test("a paste that the caller has bracketed stays whole", () => {
  assert.deepEqual(writes(`${paste("a\nb")}\nc\n`, BASH), [[`${paste("a\rb")}\r`], ["c\r"]]);
});

test("a tilde is kept from ssh, unless it is all that is sent", () => {
  assert.deepEqual(writes("~.\n~~~\n", FAR_CAT), [["\x16~.\r\x16~~~\r"]]);
  assert.deepEqual(writes("~.", FAR_CAT), [["~."]]);
});

test("a later line that its reader could not take is refused before the first", () => {
  const check = (text, target) => refuseEarly(byLine(strokesOf([{ text }])), 0, target);
  const long = "x".repeat(5000);
  const farSh = reader({ argv: ["ssh"], relayed: true, prompt: "$ " });
  assert.throws(() => check(`true\ncat <<E\n${long}\nE\n`, farSh), /far terminal/);
  check(`true\ncat >f\n${long}\n`, farSh);
  assert.throws(() => check("true\ncat <<E\na\x1b[201~\nE\n", BASH), /printf '\\033'/);
  assert.throws(() => check("true\ncat >f\na\x15\n", BASH), /printf '\\025'/);
  check("vim\nia\x1b:wq\n", BASH);
});

test("Shift+Enter goes in the form that the program asked for, or not at all", () => {
  const keys = parseKeys("Shift+Enter");
  assert.throws(() => planStep(keys, 0, BASH), /has not asked/);
  for (const [extendedKeys, bytes] of Object.entries({ kitty: "\x1b[13;2u", modifyOtherKeys: "\x1b[27;2;13~" })) {
    const modes = { ...NO_MODES, extendedKeys };
    assert.equal(encodeKey(planStep(keys, 0, reader({ modes })).chunks[0], modes), bytes);
  }
});

test("commands that take the lines after them are told from those that do not", () => {
  const opens = {
    text: ["cat > f", "cat>>'a b'", "mkdir d && /bin/cat >d/f", "sudo tee /etc/x", "ssh -p 2 h 'cat > f'", "wc -l"],
    session: ["ssh h", "ssh -i k u@h", "ssh -t h sh", "docker exec -it c sh", "sudo -i", "X=1 python3 -q", "psql db"],
    undefined: [
      "cat a > b",
      "ls | tee f",
      "cat <a >b",
      "cat >f <<E",
      "ssh h ls",
      "python3 a.py",
      "psql -c x",
      "cat >f &",
    ],
  };
  opens.text.push("cat > f && chmod +x f", "cat - >f", "cat >f # the script; keep it");
  opens.session.push("python manage.py shell", "bin/rails console", "python3 # a REPL");
  opens.undefined.push("# check the shell", "cat a | grep console", "cd repl", "mysql --version", "node --test");
  opens.undefined.push('echo "a; cat; b"', "{ ls; cat; ls; } <f");
  for (const [kind, lines] of Object.entries(opens))
    for (const line of lines) assert.equal(`${whatOpens(line)}`, kind, line);
  const ends = { "cat <<E": "E", "cat >'a b' <<-'END' | x": "END", 'x "$(cat <<\\E': "E" };
  for (const [line, end] of Object.entries(ends)) assert.equal(heredocEndOf(line), end);
  for (const line of ["cat <<<E", "echo '<<E'", "echo $((1<<n))", "# <<E"]) assert.equal(heredocEndOf(line), undefined);
});

test("whatever the text and the reader, the steps hold all of it in order, or it is refused in one line", () => {
  const piece = fc.constantFrom("a", " ", "\t", "\n", "\r\n", "~", "é", "'''", "if x:", "E", "\\", "x".repeat(2500));
  const target = fc.constantFrom(
    BASH,
    FAR_CAT,
    { ...BASH, continues: true, past: { ...NO_PAST, heredoc: "E" } },
    reader({ argv: ["ssh"], relayed: true, prompt: "$ " }),
    reader({ mode: { canonical: true }, reading: true }),
    reader({ modes: PASTES, prompt: "> " }),
    reader({ modes: PASTES, prompt: ">>> " }),
    reader({ modes: { ...NO_MODES, alternate: true }, drawn: true }),
  );
  const lines = (text) => text.replace(/\x1b\[20[01]~|[\x04\x16]/g, "").split(/[\r\n]+/);
  const holds = (pieces, to) => {
    const text = pieces.join("");
    try {
      assert.deepEqual(lines(writes(text, to).flat().join("")), lines(text));
    } catch (error) {
      if (!(error instanceof CallError) || error.message.includes("\n")) throw error;
    }
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 14 }), target, holds), seeded(1500));
});

test("a command that only has a session's words starts none", () => {
  for (const line of [
    "git commit -m 'Fix the console'",
    "rm -rf repl",
    "uv pip install ipython",
    "psql -Atc 'select 1' db",
    "gdb -batch a.out",
    "python3 -munittest",
    "ssh-keygen -t ed25519",
    "ssh -fN -L 80:a:80 host",
    "./script.sh",
    "ssh host ls -lt",
    "env | grep shell",
  ])
    assert.equal(sessionIn(`${line}; ls`), undefined, line);
  for (const line of [
    "ssh -T host",
    "ssh -t host mysql -N",
    "ssh host -p 22 -t top",
    "sudo sftp host",
    "kubectl attach -it pod",
  ])
    assert.equal(sessionIn(`${line}; ls`), "shell or editor", line);
  for (const line of [
    "timeout 60 python3 2>&1",
    "sudo -u app python3",
    "mysql -u root -pexample",
    "psql -Ualice",
    "sqlite3 -batch a.db",
    "npm run db:console",
    "npx ts-node",
    "exec ~/bin/python3",
    "gdb --args a.out 1",
  ])
    assert.equal(sessionIn(`${line}; ls`), "repl", line);
});

test("a line that enters another shell is told from one that only names a shell", () => {
  for (const line of [
    "sudo -u app /bin/bash -l",
    "lxc exec web -- sh",
    "cd vm && vagrant ssh",
    "gcloud compute ssh web --quiet",
    "sudo arch-chroot /mnt",
    "nsenter -t 42 -a",
    "chroot /mnt /bin/bash -e",
    "env -C app bash",
    "doas bash",
    "nix-shell -p gcc",
  ])
    assert.ok(entersShell(line), line);
  for (const line of [
    "command -v fish",
    "ls /bin/zsh",
    "apt-get install -y zsh",
    "dpkg -s ksh",
    "service ssh status",
    "pgrep ssh",
    "curl -s x | sh",
    "bash run.sh",
    "./build.sh",
    "git checkout develop",
    "systemctl restart ssh",
    "nix-shell --run make",
    "chroot /mnt make",
  ])
    assert.ok(!entersShell(line), line);
});
