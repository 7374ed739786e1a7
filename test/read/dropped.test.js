// Output that outgrows the log.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connected } from "../support/sandbox.js";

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

  await t.test("`until` finds a routine line that is dropped during its wait", async () => {
    for (const until of ["^425015$", "^90001$", "^700007$"]) {
      const reply = await start("seq 1000000; sleep 99", { name: "seq", until, lines: 1, timeout: 50 });
      assert.match(reply, /\[seq matched[^\n]*\]$/);
      await call({ action: "stop", id: "seq" });
    }
  });

  await t.test("another reader's `until` finds it, and does not deny what it could not see", async () => {
    const until = async (text) => await (await box.mcp()).call({ action: "stream", id: "t1", until: text });
    assert.match(await until("config missing"), /^ERROR: config missing\n[\s\S]*\[exit 1\]$/);
    assert.match(await until("unit 77 "), /\[exit 1\]$/);
  });
});
