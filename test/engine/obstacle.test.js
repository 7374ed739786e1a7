// Text that was written for a state of things which has passed is not typed.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { LINUX } from "../daemon/support.js";
import { connected, statusOf } from "../support/sandbox.js";
import { eventually, gate, needs } from "../support/system.js";

const patient = { timeout: 50 };

/** Takes lines at a prompt, as ssh does. It ends by itself once `leave` exists, with the status that is in it. */
const FAR = `import os, threading, time
def leave():
  while not (os.path.exists("leave") and os.path.getsize("leave")): time.sleep(.02)
  status = int(open("leave").read())
  os.remove("leave")
  os._exit(status)
threading.Thread(target=leave).start()
while True:
  line = input("far> ")
  if line == "work": print("working", flush=True); time.sleep(99)
  while line == "nap": print("working on /?page=1", flush=True); time.sleep(.1)
  if line in ("drop", "exit", "sys.exit(2)"): os._exit(0 if line == "exit" else 255)
`;

async function inShell(t, env) {
  const box = await connected(t, env);
  await box.start("bash --norc", patient);
  const atPrompt = () => eventually("the shell is back", async () => /[$#] *\n\[ready/.test(await screen()));
  const screen = async () => (await onlooker).call({ action: "stdout", id: "t1", lines: 1 });
  const onlooker = box.mcp();
  box.write("far.py", FAR);
  return {
    ...box,
    onlooker: await onlooker,
    atPrompt,
    far: () => box.type("t1", "python3 far.py\r", patient),
    async farLeaves(status) {
      box.write("leave", `${status}`);
      await atPrompt();
    },
    /** What a call gets, also if it is refused. */
    send: async (args) =>
      (await box.client.callTool({ name: "terminal", arguments: { id: "t1", ...patient, ...args } })).content[0].text,
    async assertNothingRan() {
      assert.match(await box.type("t1", "echo $((6*7))\r", patient), /42\n\[ready\]$/);
      assert.ok(!existsSync(join(box.dir, "RAN")));
    },
  };
}

const TOUCH = { action: "stdin", data: "touch RAN\r" };

describe("text for a reader that has gone", { ...needs("python3"), concurrency: 3 }, () => {
  test("is not typed by a later step or a parallel call", async (t) => {
    const { far, farLeaves, send, assertNothingRan } = await inShell(t);
    const steps = (first, ...then) => send({ ...first, then });
    await far();
    assert.match(await steps({ action: "stdin", data: "drop\r" }, TOUCH), /^not typed: its reader has ended$/m);
    assert.match(await steps({ action: "stdin", data: "python3 -m pdb none.py\r" }, TOUCH), /did not take it$/m);
    await far();
    const [, behind] = await Promise.all([send({ action: "stdin", data: "drop\r" }), send(TOUCH)]);
    assert.match(behind, /not typed: /);
    await far();
    await farLeaves(255);
    assert.match(await steps({ action: "stream" }, TOUCH), /not typed: "python3 far.py" has ended\]$/);
    await far();
    assert.match(await steps({ action: "stdin", data: "exit\r" }, { data: "echo here\r" }), /^here\n\[ready\]$/m);
    await assertNothingRan();
  });

  test("is not typed ahead of a reader that is at work, nor after one that fails during a read", async (t) => {
    const { far, farLeaves, send, write, assertNothingRan } = await inShell(t);
    await far();
    const then = [{ ...TOUCH, timeout: 0.1 }];
    assert.match(await send({ action: "stdin", data: "work\r", until: "working", then }), /1 line still to type\]$/);
    await farLeaves(255);
    assert.match(await send({ action: "stream" }), /the rest was not typed: its reader has ended \(1 line\)\]$/);
    await far();
    const reading = send({ action: "stream", then });
    write("leave", "255");
    assert.match(await reading, /not typed: "python3 far.py" has ended\]$/);
    await assertNothingRan();
  });

  test("nor by a later call, where the kernel shows that reader at work", LINUX, async (t) => {
    const { far, farLeaves, send, assertNothingRan } = await inShell(t, { TERSETERM_PROBE: "on" });
    for (const [work, data, status] of [
      ["work\r", "any\rtouch RAN\r", 255],
      ["nap\r", "touch RAN\r", 255],
      ["work\r", "x = 1 >RAN\r", 0],
    ]) {
      await far();
      await send({ action: "stdin", data: "any\r" });
      await send({ action: "stdin", data: work, until: "working" });
      assert.match(await send({ action: "stdin", data, timeout: 0 }), /lines? still to type\]$/);
      await farLeaves(status);
      assert.match(await send({ action: "stream" }), /the rest was not typed: its reader has ended/);
    }
    await assertNothingRan();
  });

  test("is typed to code that polls for it there", async (t) => {
    const { send } = await inShell(t);
    const polls = 'exec("while not select.select([0], [], [], 0)[0]: time.sleep(.2)")';
    await send({ action: "stdin", data: "python3 -q\rimport select, time\r" });
    await send({
      action: "stdin",
      data: `print("press Enter to stop"); ${polls}; print("got", input())\r`,
      until: "^press",
    });
    assert.match(await send({ action: "stdin", data: "stop\r", until: "got stop" }), /^got stop$/m);
  });

  test("is typed where the step before has ended that reader on purpose, or is no reader's", async (t) => {
    const { far, send } = await inShell(t);
    const next = { data: "echo here\r", ...patient };
    for (const then of [
      [{ data: "sys.exit(2)\r" }, { keys: "C-l" }, next],
      [{ data: "any\r" }, { action: "stop", signal: "TERM" }, next],
      [{ data: "exit\r" }, { data: "false\r" }, { data: "cat >f\rhere\r\x04" }, { data: "cat f\r" }],
    ]) {
      await far();
      assert.match(await send({ action: "stream", timeout: 0, then }), /^here\n\[ready\]$/m);
    }
  });

  test("is typed when it is sent again, also beside a long wait", async (t) => {
    const { far, farLeaves, send } = await inShell(t);
    await far();
    const waiting = send({ action: "stream", until: "^again$" });
    await farLeaves(0);
    assert.match(await send({ action: "stdin", data: "echo again\r" }), /not typed: /);
    assert.doesNotMatch(await send({ action: "stdin", data: "echo again\r" }), /not typed: /);
    assert.match(await waiting, /\[matched/);
  });

  test("is not typed after a search that hid its end, or once another client has ended or answered it", async (t) => {
    const { far, farLeaves, send, onlooker, assertNothingRan } = await inShell(t);
    await far();
    await farLeaves(0);
    const search = await send({ action: "stream", grep: "ERROR", timeout: 0 });
    assert.equal(search, '[ready, no match, "python3 far.py" has ended]');
    await far();
    await onlooker.type("t1", "exit\r", patient);
    assert.match(await send(TOUCH), /not typed: "python3 far.py" has ended\]$/);
    await send({ action: "stdin", data: "read -rsp 'Password: '; echo\r" });
    await onlooker.type("t1", "theirs\r", patient);
    assert.match(await send(TOUCH), /not typed: another client has answered the password prompt\]$/);
    await assertNothingRan();
  });

  test("is not typed after lines that stopped short, whether it came before they did or after", async (t) => {
    const { type, call, send, write, atPrompt, assertNothingRan } = await inShell(t);
    write("wait", gate("go"));
    await type("t1", "sh wait\rcat >/no/such\rtext\r", { timeout: 0.1 });
    write("go", "");
    await eventually("cat has failed", async () => /status 1/.test(await call({ action: "list" })));
    await atPrompt();
    assert.match(statusOf(await send(TOUCH)), /did not take it.*, not typed: the input before it stopped short\]$/);

    const [, refused, behind] = await Promise.all([
      send({ action: "stdin", data: "true\r", until: "never", timeout: 1 }),
      send({ action: "stdin", keys: "Click:1:1" }),
      send(TOUCH),
    ]);
    assert.match(refused, /mouse/);
    assert.equal(behind, "the input before it stopped short");
    await assertNothingRan();
  });
});

test("lines that wait for a command are dropped when a signal or a person ends it", needs("python3"), async (t) => {
  const { type, call, start, assertNothingRan } = await inShell(t);
  const queue = async () => {
    const reply = await type("t1", "echo at $((1+1)); sleep 99\rtouch RAN\r", { until: "at 2", ...patient });
    assert.match(reply, /1 line still to type\]$/);
  };
  await queue();
  assert.match(
    await call({ action: "stop", id: "t1", signal: "INT" }),
    /not typed: SIGINT came after it \(1 line\)\]$/,
  );
  await call({ action: "stream", id: "t1", timeout: 0 });

  await start("terseterm attach t1", { name: "person", until: "sleep 99", ...patient });
  await queue();
  await call({ action: "stdin", id: "person", keys: "C-c", timeout: 0 });
  assert.match(await call({ action: "stream", id: "t1", ...patient }), /not typed: a person interrupted \(1 line\)\]$/);

  const then = [TOUCH];
  const steps = type("t1", "echo at $((1+2)); sleep 99\r", { then, ...patient });
  await call({ action: "stdout", id: "person", until: "at 3", ...patient });
  await call({ action: "stdin", id: "person", keys: "C-c", timeout: 0 });
  assert.match(await steps, /not typed: a person typed meanwhile\]$/);
  await assertNothingRan();
});
