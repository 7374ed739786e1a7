// A cancellation that comes while its reply is being put into words.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Service } from "../../src/engine/service.ts";
import { sandbox } from "../support/sandbox.js";

test("the call that follows a cancelled one at once is given its lines", async (t) => {
  const { dir, home, env } = sandbox(t);
  const service = new Service(home, true, () => {});
  t.after(() => service.close());
  const connection = service.connect(false);
  const call = (id, request) => connection.run(id, "call", { request, caller: { env, cwd: dir } }, {});
  await call(1, { action: "start", command: "read go; seq -f 'line %.0f of many' 200000", timeout: 0 });
  await call(2, { action: "stdin", id: "t1", data: "\r", timeout: 0 });
  const session = service.registry.get("t1");
  await session.ended;
  const position = () => session.owner.reader.positionIn(session);
  const before = position();

  const cancelled = assert.rejects(call(3, { action: "stream", id: "t1" }));
  while (position() === before) await nextTurn();
  connection.cancel(3);
  const { body } = await call(4, { action: "stream", id: "t1" });
  assert.match(body, /^line 200000 of many$/m);
  await cancelled;
});
