// `answers`: questions in an order that the caller does not know, answered within one call.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected, PROBING, ROOT, statusOf, WAITING } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const patient = { timeout: 50 };
const ask = (question, name) => `printf '${question}'; read ${name}`;

describe("answers", { concurrency: 4 }, () => {
  test("each question gets the first answer that fits, and the reply has the dialogue", async (t) => {
    const { start, type, call, write } = await connected(t);
    write("ask.sh", [ask("Town: ", "a"), ask("Size [3]: ", "b"), ask("Name: ", "c"), 'echo "$a/$b/$c"'].join("\n"));
    // Without the kernel's word, a catch-all is not used.
    const answers = { Name: "demo\r", "(?i)town": "Ghent\r", [PROBING ? "" : "Size"]: "\r" };
    const dialogue = "Town: Ghent\nSize [3]:\nName: demo\nGhent//demo";
    assert.equal(await start("sh ask.sh", { answers, ...patient }), `${dialogue}\n[t1 exit 0, answered 3]`);

    // A question that has been shown is still open, and one that nothing fits is left to the caller.
    await start("sh ask.sh", patient);
    const partly = await call({ action: "stdin", id: "t2", answers: '{"Town":"Ghent\\r"}', ...patient });
    assert.equal(partly, `Town: Ghent\nSize [3]:\n[${WAITING}, answered 1]`);

    // The catch-all fits the shell's prompt too.
    await start("bash --norc", { name: "sh", ...patient });
    assert.equal(await type("sh", "sh ask.sh\r", { answers, ...patient }), `${dialogue}\n[ready, answered 3]`);
  });

  test("the text of a start is no answer to a question that comes first", async (t) => {
    const { start } = await connected(t);
    const reply = await start(`${ask("Update? [Y/n] ", "a")}; echo got $a`, { data: "yarn build\r", ...patient });
    assert.equal(reply, `Update? [Y/n]\n[t1 ${WAITING}, not typed: it asks for yes or no]`);
    assert.match(
      await start(`${ask("Units (C/F): ", "a")}; echo got $a`, { data: "celsius\r", ...patient }),
      /got celsius/,
    );
    const login = `python3 -c 'import getpass; input("Host: "); getpass.getpass(); getpass.getpass()'`;
    const stopped = await start(login, { data: "git status\rdf -h\r", ...patient });
    assert.match(stopped, /^Host: git status\n.*not typed: a question would take it as its answer \(1 line\)/s);
    assert.match(await start("python3 -q", { data: "6 * 7\r", lines: 1, ...patient }), /^42\n>>>\n/m);
  });

  test("nor does a shell's first command go to a question of its start-up file", async (t) => {
    const { start, write, client } = await connected(t);
    write(".bashrc", 'read -p "Which project? " p; echo "got $p"');
    const reply = await start("bash", { data: "make\r", ...patient });
    assert.equal(reply, `Which project?\n[t1 ${WAITING}, not typed: a start-up file asks something first]`);
    assert.match(await start("bash", { data: "n\rexpr 6 + 36\r", ...patient }), /got n\n.*^42$/ms);
    const then = [{ data: "make\r" }];
    const steps = { action: "start", command: "bash", then, ...patient };
    assert.match(JSON.stringify(await client.callTool({ name: "terminal", arguments: steps })), /a start-up file asks/);
    for (const [command, data] of [
      ["cd . && A=1 bash", "make\r"],
      ["bash --rcfile .bashrc", "make\r"],
      ["bash --norc", "bash\rmake\r"],
    ])
      assert.match(await start(command, { data, ...patient }), /not typed: a start-up file asks/, command);
    write(".bashrc", 'read -e -p "Which project? " p');
    assert.match(await start("bash", { data: "make\r", ...patient }), /not typed: a start-up file asks/);
    write("theme", "PS1='app git:(main) '");
    assert.match(await start("bash --rcfile theme", { data: "expr 6 + 36\r", ...patient }), /^42$/m);
  });

  test("a question that a shell asks with read is answered, but not its prompt", needs("dash"), async (t) => {
    const { start, type, write } = await connected(t);
    write("ask.sh", "read -p 'Go on? [y/n] ' a; echo got $a");
    await start(undefined, { name: "sh", ...patient });
    for (const command of ["bash ask.sh", ". ./ask.sh"]) {
      const reply = await type("sh", `${command}\r`, { answers: { "Go on": "y\r" }, ...patient });
      assert.equal(reply, "Go on? [y/n] y\ngot y\n[ready, answered 1]");
    }
    // Without the kernel, only its prompt tells a shell from a script.
    if (!PROBING) return;
    const plain = await type("sh", "env PS1='proj: ' dash -i\r", { answers: { proj: "echo RAN\r" }, ...patient });
    assert.match(plain, /^proj:\n.*answered 0/);
  });

  test("a question that no answer fits is shown, though it is the same as the last", async (t) => {
    const { start, type } = await connected(t);
    await start("for n in 1 2; do echo item $n; printf 'Move it? '; read a; done", patient);
    assert.match(await type("t1", "y\r", { answers: { Name: "x" }, ...patient }), /^item 2\nMove it\?\n.*answered 0/);
  });

  test("a line that is no answer has its turn after the answers, and only if they end the questions", async (t) => {
    const { start, type, write } = await connected(t);
    write("ask.sh", [ask("Keep? [y/n] ", "a"), ask("Sure: ", "b"), 'echo "$a$b"'].join("\n"));
    await start("bash --norc", { name: "sh", ...patient });
    const run = (answers, until) => type("sh", "sh ask.sh\rexpr 6 + 36\r", { answers, until, ...patient });
    assert.match(await run({ Keep: "y\r", Sure: "n\r" }, "^42"), /^yn\n42\n\[matched, answered 2\]$/m);
    assert.match(
      statusOf(await run({ Keep: "y\r" })),
      /the rest was not typed: its prompt has not come back \(1 line\), answered 1/,
    );
  });

  test("the question that is left is shown, though its prompt is the last one's", async (t) => {
    const { start, call } = await connected(t);
    await start(`for f in a.tmp b.tmp c.db; do echo $f; ${ask("Remove? ", "a")}; done`, patient);
    const reply = await call({ action: "stdin", id: "t1", answers: { "tmp\\nRemove": "y\r" }, ...patient });
    assert.ok(reply.endsWith(`b.tmp\nRemove? y\nc.db\nRemove?\n[${WAITING}, answered 2]`), reply);
  });

  test("a shell with no marks is given no answer either", needs("dash"), async (t) => {
    const { start, dir } = await connected(t);
    const reply = await start(`${ask("Go? ", "a")}; exec env -i PS1='$ ' dash`, {
      answers: { "Go|\\$": "touch typed\r" },
      ...patient,
    });
    assert.match(statusOf(reply), /answered 1\]$/);
    assert.ok(!existsSync(join(dir, "typed")));
  });

  test("in doubt, nothing is typed and the reply says why", needs("python3"), async (t) => {
    const { start, write, cli } = await connected(t);
    write("login.py", "import getpass\nwhile getpass.getpass() != 'right': print('Sorry')");
    const wrong = await start("python3 login.py", { answers: { Password: "hunter2\r" }, ...patient });
    assert.equal(statusOf(wrong), "[t1 ready, hidden input, answered 1, not answered: it asks again]");
    const { stdout: history } = await cli(["history", "t1"]);
    assert.match(history, /answers: \["Password"\]/);
    assert.doesNotMatch(history, /hunter2/);

    const above = await start(`echo Which database; echo 1 pg; ${ask("Choice: ", "a")}`, {
      answers: { database: "1\r", Choice: "\r" },
      ...patient,
    });
    assert.match(statusOf(above), /answered 0, not answered: "database" matches only above the prompt\]$/);

    const alone = await start(`echo Which database; ${ask("Choice: ", "a")}`, { answers: { data: "1\r" }, ...patient });
    assert.match(statusOf(alone), /answered 0, not answered: "data" matches only above the prompt\]$/);

    const noEnter = await start(ask("Name: ", "a"), { answers: { Name: "demo\t" }, ...patient });
    assert.equal(noEnter, `Name: demo\n[t4 ${WAITING}, answered 1]`);
  });

  test("a question in a frame begins at its top, and what is drawn over it is the answer's effect", async (t) => {
    const { start, type, write } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const asks = String.raw`printf '┏ wants %s\n┠─ see the manual\n┗ Allow? [y/n] > ' $f; read a`;
    const says = String.raw`printf '\033[3A\033[J'; [ $a = y ] && echo "granted $f" || echo "Error: denied $f"`;
    write("ask.sh", `for f in docs keys logs; do ${asks}; ${says}; done; echo built`);
    const reply = await start("sh ask.sh", { answers: { "wants docs": "y\r", "wants keys": "n\r" }, ...patient });
    assert.match(reply, /^granted docs\nError: denied keys\n┏ wants logs\n.*answered 2\]$/s);
    assert.equal(await type("t1", "n\r", patient), "Error: denied logs\nbuilt\n[exit 0]");
  });

  test("a pattern may begin above the prompt, and until ends the dialogue", async (t) => {
    const { start, write } = await connected(t);
    write("files.sh", `for f in a ours c d; do echo "file $f"; ${ask("Replace? ", "x")}; done`);
    const answers = { "ours\\nReplace": "n\r", Replace: "y\r" };
    const reply = await start("sh files.sh", { answers, until: "file d", ...patient });
    assert.match(reply, /^file a\nReplace\? y\nfile ours\nReplace\? n\nfile c\nReplace\? y\nfile d\n/);
    assert.equal(statusOf(reply), "[t1 matched, answered 3]");
  });

  test("above a line of choices, the question is all from the line that asks", async (t) => {
    const { start, write } = await connected(t);
    const asks = (text) => `echo saved $f; printf "${text}"; read x; got=$got$x`;
    const lettered = 'Remove it?\\nTarget: $f\\n[Y] Yes  [N] No  [?] Help\\n(default is \\"Y\\"): ';
    write("ask.sh", `for f in old new; do ${asks(lettered)}; ${asks("Remove: $f?\\n[y/N] ")}; done; echo $got`);
    const reply = await start("sh ask.sh", { answers: { ": old": "y\r", ": new": "n\r" }, ...patient });
    assert.match(reply, /\nyynn\n\[t1 exit 0, answered 4\]$/);
    for (const text of [lettered, "Erase all\\n[y/N] ", "(Pdb) "]) {
      const above = await start(`echo Install?; ${asks(text)}`, { answers: { "saved|Install": "y\r" }, ...patient });
      assert.match(statusOf(above), /answered 0/);
    }
  });

  for (const program of ["whiptail", "dialog"])
    test(`${program}'s boxes`, needs(program), async (t) => {
      const { start, write, dir } = await connected(t, { LANG: "C.UTF-8" });
      const box = `${program} --backtitle 'Name service'`;
      const asks = (text) => `${box} --yesno ${text} 8 40; echo " $?" >>got`;
      write("setup.sh", [`${box} --inputbox Name 8 40 2>got`, asks("Docs"), asks("Erase")].join("\n"));
      const [yes, no] = program === "dialog" ? ["y\r", "n\r"] : ["\r", "\t\r"];
      const reply = await start("sh setup.sh", { answers: { Name: "d\r", Docs: yes, Erase: no }, ...patient });
      assert.equal(statusOf(reply), "[t1 exit 0, answered 3]");
      assert.equal(readFileSync(join(dir, "got"), "utf8"), "d 0\n 1\n");
    });

  test("the Enter of an answer is dropped where one key was enough", async (t) => {
    const { start } = await connected(t);
    const questions = `read -n1 -p 'Install? [y/n] ' a; read -p 'Erase? [Y/n] ' b; read -ep 'Size: ' c; echo $a$b$c`;
    const answers = { "[y/n]": "y\r", "[Y/n]": "n\r", Size: "3\r" };
    assert.match(await start(questions, { answers, ...patient }), /\nyn3\n\[t1 exit 0, answered 3\]$/);
  });

  test("so is that of a model's line, and an answer that lacks one gets it", async (t) => {
    const { start } = await connected(t, { TERSETERM_CONDENSE: "on" });
    for (const between of [":", "echo", "echo; sleep 0.3"]) {
      const questions = `read -n1 -p 'Install? [y/n] ' a; ${between}; read -p 'Erase? [Y/n] ' b; read -ep 'Size: ' c; echo =$a$b$c`;
      assert.match(await start(questions, { data: "y\rn\r3\r", ...patient }), /\n=yn3\n\[t\d exit 0\]$/, between);
    }
    const plain = await start(`${ask("A: ", "a")}; read -ep 'B: ' b; echo =$a$b`, {
      answers: { A: "1", B: "23" },
      ...patient,
    });
    assert.match(plain, /\n=123\n\[t4 exit 0, answered 2\]$/);
  });

  test("a line editor that logs a line, or keeps a wrong answer, gets its Enter and no more", async (t) => {
    const { start, write } = await connected(t, { TERSETERM_CONDENSE: "on", NODE_PATH: join(ROOT, "node_modules") });
    write(
      "log.cjs",
      `const lines = require("readline").createInterface(process.stdin, process.stdout);
      process.stdin.once("keypress", () => { console.log("\\nlogged"); lines.prompt(true); });
      lines.question("Choice: ", (answer) => { console.log("=" + answer); lines.close(); });`,
    );
    assert.match(await start("node log.cjs", { data: "1\r", ...patient }), /\n=1\n\[t1 exit 0\]$/);
    write(
      "ask.cjs",
      `require("inquirer").default.prompt([{ name: "port", message: "Port:", validate: (text) => text > 0 }]);`,
    );
    const reply = await start("node ask.cjs", { data: "http\rsecret\r", ...patient });
    assert.match(reply, /Port: http\n.*the rest was not typed: it asks again \(1 line\)/s);
  });

  test("a model's lines stop where one of a series of questions has turned its answer down", async (t) => {
    const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on" });
    const port = `until ${ask("Port: ", "p")}; [ $p -gt 1023 ]; do echo must be above 1023; done`;
    const stopped = await start(`${ask("Name: ", "n")}; ${port}; ${ask("Key: ", "k")}; echo =$n$p$k`, {
      data: "a\r80\rsecret\r",
      ...patient,
    });
    assert.match(stopped, /1023\nPort:\n\[t1 \w+, the rest was not typed: it asks again \(1 line\)\]$/);
    assert.match(await type("t1", "81\r8080\rsecret\r", patient), /\n=a8080secret\n\[exit 0\]$/);
  });

  test("a catch-all is not typed to a REPL, and a second call does not answer too", needs("python3"), async (t) => {
    const { start, call } = await connected(t);
    assert.equal(await start("python3 -q", { answers: { "": "1\r" }, ...patient }), `>>>\n[t1 ${WAITING}, answered 0]`);
    await start(`${ask("A: ", "a")}; ${ask("B: ", "b")}; echo "=$a$b"`, patient);
    const answer = () => call({ action: "stdin", id: "t2", answers: { "A:": "1\r", "B:": "2\r" }, ...patient });
    assert.match((await Promise.all([answer(), answer()])).join("\n"), /^=12$/m);
  });

  test("questions that are redrawn in place, with a menu among them", async (t) => {
    const { start, write } = await connected(t);
    write(
      "ask.mjs",
      `import { input, select, confirm } from ${JSON.stringify(join(ROOT, "node_modules/@inquirer/prompts/dist/esm/index.js"))};
      const name = await input({ message: "Name" });
      const db = await select({ message: "Database", choices: ["sqlite", "postgres"] });
      console.log("=", name, db, await confirm({ message: "Create it" }));`,
    );
    const answers = { Name: "demo\r", Database: "\x1b[B\r", Create: "n\r" };
    const reply = await start("node ask.mjs", { answers, ...patient });
    assert.match(reply, /= demo postgres false\n\[t1 exit 0, answered 3\]$/);
  });

  test("wrong answers are refused before anything starts", async (t) => {
    const { refused, call } = await connected(t);
    for (const [answers, message] of [
      ["yes", /^answers must be an object/],
      [["y\r"], /^answers must be an object/],
      [{ Name: "" }, /^answers has an empty answer/],
    ])
      assert.match(await refused({ action: "start", command: "cat", answers }), message);
    assert.equal(await call({ action: "list" }), "[0 running]");
  });
});
