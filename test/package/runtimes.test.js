// The bundle under Bun and Deno, which hand over to Node.

import assert from "node:assert/strict";
import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { which } from "../../src/os/shell/which.ts";
import { BUNDLE, run, sandbox } from "../support/sandbox.js";
import { eventually, isAlive, needs } from "../support/system.js";

for (const [name, ...flags] of [["bun"], ["deno", "run", "-A"]]) {
  const command = which(name, process.env);
  const inBox = (t) => sandbox(t, { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" });

  test(
    `${name} serves MCP through Node, past a link to itself, and passes signals and exit codes on`,
    needs(name),
    async (t) => {
      const box = inBox(t);
      mkdirSync(join(box.dir, "shim"));
      symlinkSync(realpathSync(command), join(box.dir, "shim/node"));
      const env = { PATH: `${box.dir}/shim:${box.env.PATH}` };
      const { start, type, serverPid } = await box.mcp({ command, args: [...flags, BUNDLE, "mcp"], env });
      await start("read x; echo $((x * 7))", { name: "a", timeout: 0 });
      assert.match(await type("a", "6\r", { until: "42" }), /^42\n/);
      process.kill(serverPid, "SIGTERM");
      await eventually("the server ends", () => !isAlive(serverPid));

      await box.cli(["start", "b", "exit 7"]);
      assert.equal((await run(command, [...flags, BUNDLE, "wait", "--exit", "b"], { env: box.env })).code, 7);
    },
  );

  test(`${name} with no Node refuses in one line`, needs(name), async (t) => {
    const box = inBox(t);
    const { stdout, stderr, code } = await run(command, [...flags, BUNDLE, "ls"], {
      env: { ...box.env, PATH: box.dir },
    });
    assert.deepEqual([stdout, code], ["", 1]);
    assert.match(stderr, /^terseterm does not run on \w+, .*install Node 20 or later\n$/);
  });

  test(`in ${name} the library works through the daemon, and refuses terminals of its own`, needs(name), async (t) => {
    const box = inBox(t);
    const script = box.write(
      "use.mjs",
      `import { connect, start } from ${JSON.stringify(BUNDLE)};
      await start("true").catch(({ message }) => console.log(message));
      const terminals = await connect({ daemon: true });
      console.log((await (await terminals.start("echo $((6 * 7))")).screen()).text);
      await terminals.close();`,
    );
    const { stdout, stderr } = await run(command, [...flags, script], { env: box.env });
    assert.match(stdout + stderr, /^terminals do not work inside \w+; .*daemon: true.*\n42\n$/);
  });
}
