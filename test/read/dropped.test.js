// Output that outgrows the log.

import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Pattern } from "../../src/protocol/pattern.ts";
import { runOf, sliceRuns, textsOf } from "../../src/protocol/runs.ts";
import { DropSearch } from "../../src/read/dropped.ts";
import { BEGINNING } from "../../src/read/position.ts";
import { Until } from "../../src/read/until.ts";
import { WaitState } from "../../src/wait/state.ts";
import { connected } from "../support/sandbox.js";
import { gate } from "../support/system.js";
import { feed, outputOf, seeded } from "../support/terminal-text.js";

const BUILD = "echo 'ERROR: config missing'; seq -f 'compiling unit %g of many' 50000";

test("an error at the start of a log that is too long to keep", async (t) => {
  const box = await connected(t, { TERSETERM_BUFFER: "0.25" });
  const { call, start } = box;
  const reply = await start(`${BUILD}; exit 1`, { timeout: 50 });
  const [, last] = /^ERROR: config missing\n\[lines 2-(\d+) gone\]\n/.exec(reply);
  const gone = `[lines 1-${last} gone]`;

  await t.test("is found later, and no search of the rest says `no match`", async () => {
    const grep = (pattern) => call({ action: "stream", id: "t1", grep: pattern });
    assert.equal(await grep("ERROR"), `${gone}\n1:ERROR: config missing\n[exit 1]`);
    assert.equal(await grep("unit 77 "), `${gone}\n[exit 1, none in the kept lines]`);
    assert.doesNotMatch(await call({ action: "stream", grep: "unit 77 " }), /no match/);
  });

  await t.test("a grep that is given with the call sees every line", async () => {
    const grep = (name, more) => start(BUILD, { name, timeout: 50, ...more });
    assert.equal(await grep("a", { grep: "unit 77 " }), "78:compiling unit 77 of many\n[a exit 0]");
    assert.equal(await grep("b", { grep: "nowhere$" }), "[b exit 0, no match]");
    assert.equal(
      await grep("c", { grep: "unit 77 of many$", context: 1 }),
      "77-compiling unit 76 of many\n78:compiling unit 77 of many\n79-compiling unit 78 of many\n[c exit 0]",
    );
  });

  await t.test("another reader's `until` finds it, and does not deny what it could not see", async () => {
    const until = async (text) => await (await box.mcp()).call({ action: "stream", id: "t1", until: text });
    assert.match(await until("config missing"), /^ERROR: config missing\n[\s\S]*\[exit 1\]$/);
    assert.match(await until("unit 77 "), /\[exit 1, none in the kept lines\]$/);
  });

  await t.test("a wait that could not search it all has not found what it waited for", async () => {
    assert.equal((await box.cli(["wait", "b", "nowhere"])).code, 1);
  });

  await t.test("it comes before the last lines of a command that failed, where replies are condensed", async () => {
    const agent = await box.mcp({ env: { TERSETERM_CONDENSE: "on" } });
    assert.match(await agent.start(`${BUILD}; exit 1`, { lines: 1, timeout: 50 }), /^ERROR: config missing\n/);
    const crates = `echo '   Compiling thiserror v1'; seq -f 'compiling unit %g of many' 50; ${BUILD}; exit 1`;
    assert.match(await agent.start(crates, { lines: 1, timeout: 50 }), /^ERROR: config missing$/m);
  });

  await t.test("odd lines that have no room are counted, and can be fetched", async () => {
    const agent = await box.mcp({ env: { TERSETERM_CONDENSE: "on" } });
    const notes = `for w in {a..o}; do echo "$w$w$w is skipped"; seq -f 'compiling unit %g of many' 99; done`;
    const reply = await agent.start(`${notes}; ${BUILD}`, { name: "odd", timeout: 50 });
    assert.match(reply, /^kkk is skipped\n.* gone\]\n\[4 more odd lines from line 1101\]\nERROR: config missing$/m);
    assert.match(await agent.call({ action: "stream", id: "odd", from: 1101 }), /^lll is skipped$.*^ooo is skipped$/ms);
  });

  await t.test("so are those that were not kept, and an error with a long trace is shown without it", async () => {
    const agent = await box.mcp({ env: { TERSETERM_CONDENSE: "on" } });
    const filler = "seq -f 'compiling unit %g of many' 99";
    const many = await agent.start(`for n in {1..30}; do echo "ERROR in table $n"; ${filler}; done; ${BUILD}`, {
      timeout: 50,
    });
    const counted = Number(/^\[(\d+) more odd lines/m.exec(many)[1]);
    assert.equal(many.match(/^ERROR in table/gm).length + counted, 30);
    const trace = `seq -f '  at ${"frame.".repeat(20)}%g' 11`;
    const traces = `echo 'Error: outer'; ${trace}; ${filler}; ${trace}; echo 'Error: inner'; ${trace}; ${BUILD}`;
    assert.match(await agent.start(traces, { timeout: 50 }), /^Error: outer$.*^Error: inner$/ms);
  });

  await t.test("neither a repeated error nor passing tests about errors crowd out the failure", async () => {
    const many = (line, count) => `seq -f '${line}' ${count}`;
    for (const [before, cause] of [
      [many("ERROR db query failed: timeout after %gms", 40), "ERROR db query failed: wrong password"],
      [many("ok %g - throws an error", 40), "not ok 41 - adds tax"],
      [many("Error: response %g was not ok", 2), "Error: response 3 was not ok"],
      [many("ERROR: could not import part_%g.csv", 7), "ERROR: could not import part_8.csv"],
      [many("cp: kann Datei %g nicht lesen", 2), "cp: kann Datei 3 nicht lesen"],
    ]) {
      const again = before.includes("40") ? before : "true";
      const reply = await start(`${before}; echo '${cause}'; ${again}; ${BUILD}`, { timeout: 50 });
      assert.ok(reply.includes(cause), reply);
    }
  });

  await t.test("a wait on all sessions searches what each of them drops", async () => {
    const agent = await box.mcp();
    const search = { action: "stream", grep: "unit 77 ", timeout: 50 };
    await agent.start(`${gate("go")}; ${BUILD}; touch built; sleep 99`, { name: "build", timeout: 0 });
    await agent.start(gate("built"), { name: "lint", timeout: 0 });
    const [reply] = await Promise.all([
      agent.call(search),
      agent.call({ action: "list" }).then(() => box.write("go", "")),
    ]);
    assert.equal(reply, "[lint exit 0, no match, matches in build]");
  });
});

test("`until` finds a routine line that is dropped between two looks, but not its own echo", async () => {
  const output = outputOf({ cols: 80, rows: 24 }, 256 * 1024);
  const echo = { line: 1, before: "$ ", after: "", typed: ["count 7x", ""], bare: true };
  const [line, typed] = ["^unit 4250$", "7x"].map(
    (source) => new Until(new WaitState(output, "sh"), new Pattern(source), { bookmark: BEGINNING, echoes: [echo] }),
  );
  for (const until of [line, typed]) until.watchDrops();
  const units = Array.from({ length: 60_000 }, (_, n) => `unit ${n}\r\n`);
  await feed(output, `$ count 7x\r\n${units.join("")}`, [32_000]);
  assert.ok(output.transcript.first > 5000);
  assert.deepEqual([await line.matches(false), await typed.matches(false)], [true, false]);
  output.dispose();
});

test("an odd line in any words outlasts a flood, wherever it stands and however the output is cut", async () => {
  const word = (n) => `w${n}`.replace(/\d/g, (digit) => "abcdefghij"[digit]);
  const routine = fc.constantFrom(
    (n) => `compiling unit ${n} of many`,
    (n) => `[${n}/9000] Building object src/m${n}.o`,
    (n) => `12:00:${10 + (n % 50)} ${n % 2 ? "GET" : "PUT"} /items/${n} 200`,
    (n) => `  ✓ ${word(n)} ${word(n * 7)} (${n % 9} ms)`,
    (n) => `[ 12%] ${n % 4 ? "Building C object" : "Built target"} ${word(n)}`,
    (n) => `   Compiling ${word(n)} v1.0.${n % 9}`,
  );
  const bursts = fc.array(fc.constantFrom(1, 3, 30, 100, 2000), { maxLength: 3 });
  const property = fc.asyncProperty(
    routine,
    bursts,
    bursts,
    fc.constantFrom(4096, 65_536),
    async (lineOf, before, after, size) => {
      const output = outputOf({ cols: 80, rows: 24 }, 64 * 1024);
      let n = 0;
      const print = async (counts) => {
        for (const count of counts)
          await feed(output, Array.from({ length: count }, () => `${lineOf(n++)}\r\n`).join(""), [size]);
      };
      await print(before);
      await feed(output, "Fehler: Konfiguration fehlt\r\n");
      output.transcript.tail();
      await print([...after, 9000]);
      const kept = output.transcript.excerpts(1, output.transcript.first - 1);
      output.dispose();
      assert.ok(kept.some(({ text }) => text.includes("Fehler")));
      assert.ok(kept.length === 1, `${kept.length} lines stood out`);
    },
  );
  await fc.assert(property, seeded(40));
});

test("a match among dropped lines has its context, wherever a block of them ends", () => {
  const lines = (first, count) =>
    runOf(
      first,
      Array.from({ length: count }, (_, n) => `line ${first + n}`),
    );
  for (let wanted = 3; wanted <= 31; wanted++) {
    let drop;
    const transcript = {
      first: 1,
      onDrop: (listener) => {
        drop = listener;
      },
    };
    const search = new DropSearch(transcript, { pattern: new Pattern(`^line ${wanted}$`), context: 2 }, 1);
    for (const block of [lines(1, 10), lines(11, 10), lines(21, 10)]) drop(block.text, block);
    const near = sliceRuns([...search.caught, lines(31, 10)], wanted - 2, wanted + 2).flatMap(textsOf);
    assert.deepEqual(near, textsOf(lines(wanted - 2, 5)));
  }
});

test("a server's one failed request is kept of a log that is too long, and an item or a size of 500 is not", async (t) => {
  const { start } = await connected(t, { TERSETERM_BUFFER: "0.25" });
  for (const [usual, failed] of [
    ["GET /items/%g 200 503", "GET /items/7 500 12"],
    ['10.0.0.1 - - "GET /items/%g HTTP/1.1" 200 500', '10.0.0.1 - - "GET /items/7 HTTP/1.1" 503 12'],
    ['{"method":"GET","url":"/items/%g","status":200}', '{"method":"GET","url":"/items/7","status":502}'],
  ]) {
    const requests = (count) => `seq -f '${usual}' ${count}`;
    const reply = await start(`${requests(999)}; echo '${failed}'; ${requests(50_000)}`, { timeout: 50 });
    assert.ok(reply.startsWith(`[lines 1-999 gone]\n${failed}\n[lines 1001-`), reply);
  }
});
