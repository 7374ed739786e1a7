// Which of several like lines an answer belongs to.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, connected, WAITING } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const patient = { timeout: 50 };

test("where one of them is answered otherwise, a model sees which", needs("sqlite3"), async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on" });
  const enter = async (...lines) => bodyOf(await type("t1", `${lines.join("\r")}\r`, patient));
  await start("sqlite3", { data: "create table t(a unique);\r", ...patient });
  assert.match(
    await enter(...[1, 2, 1, 3].map((n) => `insert into t values(${n});`), "select 7;"),
    /^sqlite> insert into t values\(1\);\n.*UNIQUE.*\nsqlite> select 7;\n7$/,
  );
  assert.match(
    await enter("insert into t", "values(8);", "insert into t", "values(2);"),
    /^sqlite> insert into t\n +\.\.\.> values\(2\);\n.*UNIQUE.*$/,
  );
  assert.equal(
    await enter(...[1, 2, 3, 8, 99, 1].map((n) => `select count(*) from t where a=${n};`)),
    "1 [x4]\nsqlite> select count(*) from t where a=99;\n0\nsqlite> select count(*) from t where a=1;\n1",
  );
  const filtered = { ...patient, grep: "where" };
  assert.equal(await type("t1", "select 1 where 0;\rselect 2 where 1;\r", filtered), `[${WAITING}, no match]`);
  // The order tells, or the form of the line, or a word of the answer.
  assert.equal(await enter("select a from t where a=1;", "select a from t where a=3;"), "1\n3");
  assert.equal(await enter("insert into t values(4);", "select count(*) from t;"), "5");
  assert.match(await enter("drop table t;", "drop table other;"), /^.*no such table: other$/);
});

test("a program gets no echo", needs("sqlite3"), async (t) => {
  const { start, type } = await connected(t);
  await start("sqlite3", patient);
  assert.equal(bodyOf(await type("t1", "select 1 where 0;\rselect 2 where 1;\r", patient)), "2");
});

test("the lines of a shell's loop are no statements", async (t) => {
  const { start, type } = await connected(t, { TERSETERM_CONDENSE: "on" });
  await start("bash --norc", patient);
  assert.equal(await type("t1", "for i in 1 2\rdo\recho $i\rdone\r", patient), "1\n2\n[ready]");
});
