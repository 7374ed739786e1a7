// A model's text keeps its own indentation in vim and at Python's prompt, and an editor's complaint is not typed over.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { connected } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const patient = { timeout: 50 };
const THREE = "one\ntwo\nthree\n";

async function asModel(t) {
  const box = await connected(t, { TERSETERM_CONDENSE: "on" });
  return { ...box, read: (name) => readFileSync(join(box.dir, name), "utf8") };
}

describe("editors and indentation", { concurrency: 3 }, () => {
  test("vim adds no indentation to lines that have their own, and does to others", needs("vim"), async (t) => {
    const { start, type, write, read } = await asModel(t);
    write("rc", "set nocompatible autoindent showmode noswapfile\n");
    const first = "def g(a):\n    if a:\n        return 1\n    return 2\n";
    await start("vim -u rc a.py", { data: `i${first.trimEnd()}\x1bodef h():\n\tx = {1:2}\x1bo`, ...patient });
    await type("t1", "y = 1\nreturn y # TODO", patient);
    await type("t1", "\x1bOF\r\tz = 2\x1bo\tend\x1bo\tlast\x1b:wq\r", { until: "never", ...patient });
    assert.equal(read("a.py"), `${first}def h():\n\tx = {1:2}\n\ty = 1\n\treturn y # TODO\n\tz = 2\n\tend\n\tlast\n`);
  });

  test("vim continues no comment unsaid, and indents no later call's line twice", needs("vim"), async (t) => {
    const { start, type, write, read } = await asModel(t);
    write("rc", "set nocompatible autoindent showmode noswapfile comments=:// formatoptions=ro\n");
    write("a.js", "// sum\n");
    const stopped = await start("vim -u rc a.js", { data: "oa();\r", ...patient });
    assert.match(stopped, /not typed: the editor began the line with \/\/ \(C-u removes it\)/);
    const later = ["\x15  a();\r", "    e();\r", "    f();\r", "    g();\x1b", "ggI// b\r// c\rd();\r\x1b"];
    for (const data of later) await type("t1", data, patient);
    await type("t1", ":wq\r", { until: "never", ...patient });
    assert.equal(read("a.js"), "// b\n// c\nd();\n// sum\n  a();\n    e();\n    f();\n    g();\n");
  });

  test("a comment's leader is not doubled, and code does not get one after Enter", needs("vim"), async (t) => {
    const { start, type, write, read } = await asModel(t);
    write("rc", "set nocompatible autoindent showmode noswapfile comments=s1:/*,mb:*,ex:*/,:// formatoptions=ro\n");
    write("a.c", "/*\n * a\n */\n// sum\n");
    await start("vim -u rc a.c", { data: "2Go * b\r * c\x1bod\re\x1bA\r* f\x1bGo// g\rh();\x1b", ...patient });
    for (const data of ["kA\ri();\r", "\x15\x1bddko// j\x1b:1\r.", "\x15\x1bddkqao// j"])
      assert.match(await type("t1", data, patient), /not typed: the editor began the line with \/\//);
    await type("t1", "k\x1bqGqao// l\rm();\x1bq:wq\r", { until: "never", ...patient });
    assert.equal(read("a.c"), "/*\n * a\n * b\n * c\n * d\n * e\n * f\n */\n// sum\n// g\n// k\nh();\n// l\nm();\n");
  });

  test("Escape and O before a word are no other key, and an arrow before o is one", needs("vim"), async (t) => {
    const { start, type, write, read } = await asModel(t);
    write("rc", "set nocompatible autoindent showmode noswapfile\n");
    await start("vim -u rc a.py", {
      data: "iy = 2\x1bOprint(1)\x1bj\x1b0\x1bODEBUG = {\r    1,\r}\x1bOFLAG = 1\x1b",
      ...patient,
    });
    await type("t1", "\x1b[Ao    k = 1\x1b:wq\r", { until: "never", ...patient });
    assert.equal(read("a.py"), "print(1)\nDEBUG = {\n    1,\n    k = 1\nFLAG = 1\n}\ny = 2\n");
  });

  test("so are the keys Escape and O, and an arrow before a command stays one", needs("vim"), async (t) => {
    const { start, write, read } = await asModel(t);
    write("a", "one\ntwo\nthree\n");
    await start("vim -u NONE -N a", {
      data: "\x1bOAdd\x1b\x1bOB\x1bOBdd",
      keys: "A ! Escape O p Escape : x Enter",
      until: "never",
      ...patient,
    });
    assert.equal(read("a"), "Add\none\np\nthree!\n");
  });

  test("nothing is typed after a command that has failed in vim", needs("vim"), async (t) => {
    const { start, type, write, read } = await asModel(t);
    write("a", THREE);
    const failed = /E486: Pattern not found: (\w+).*the line before it failed \(\d lines?\)/s;
    const reply = await start("vim -n -u NONE -N a", { data: "/nope\rdd:wq\r", ...patient });
    assert.equal(failed.exec(reply)?.[1], "nope");
    assert.equal(failed.exec(await type("t1", ":%s/none/x/\r:wq\r", patient))?.[1], "none");
    assert.match(await type("t1", "1G/none\rdd:wq\r", patient), /the line before it failed/);
    assert.equal(read("a"), THREE);
    assert.match(await type("t1", "dd:w\rdd:q\r:q!\r", { until: "never", ...patient }), /exit 0/);
    assert.equal(read("a"), "two\nthree\n");
  });

  test("nor in nano, whose old message stops nothing", needs("nano"), async (t) => {
    const { start, type, write, read } = await asModel(t);
    write("a", THREE);
    const reply = await start("nano a", { data: "\x17nope\r\x0b\x0f\r\x18", ...patient });
    assert.match(reply, /"nope" not found.*the line before it failed/s);
    assert.match(await type("t1", "a:b\r\x0f\r\x18", { until: "never", ...patient }), /exit 0/);
    assert.equal(read("a"), `a:b\n${THREE}`);
  });

  test("a line that was deleted from the top of the view is not shown", needs("vim"), async (t) => {
    const { start, write } = await asModel(t);
    write("a", THREE);
    assert.match(await start("vim -n -u NONE -N a", { data: "dd:w\r", ...patient }), /^two\nthree\n/);
  });

  for (const python of ["python3.11", "python3.13"])
    test(
      `a block that is sent to ${python} in several calls means what it does in a file`,
      needs(python),
      async (t) => {
        const { start, type } = await asModel(t);
        await start(`${python} -q`, { data: "for i in 'ab':\r    print(i)\r", ...patient });
        assert.match(await type("t1", "x = 'after'\rprint(x)\r", patient), /^a\nb\nafter\n>>>\n/);
        await type("t1", "def f():\r    a = 1\r", patient);
        assert.match(await type("t1", "    b = 2\r", patient), /^\[\w+, unfinished command\]$/);
        assert.match(await type("t1", "    return a + b\rprint(f())\r", patient), /^3\n>>>\n/);
        for (const line of ["if not x:", "    print(1)", "    print(2)", "else:", "    y = [", "3]", "    print(y)"])
          await type("t1", `${line}\r`, patient);
        assert.match(await type("t1", "\r", patient), /^\[3\]\n>>>\n/);
      },
    );
});
