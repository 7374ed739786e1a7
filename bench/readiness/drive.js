// Takes one program through its steps, and judges each by its reply alone.

import { timed } from "../support/figures.js";
import { FIRST } from "./programs.js";

async function step(server, id, { shows, after, ...args }, answer, seconds) {
  const wanted = String(shows ?? answer);
  const { ms, result: reply } = await timed(() => server.call({ action: "stdin", id, ...args }));
  const [, started, state] = /\[(?:(t\d+) )?(\w+)[^\n]*$/.exec(reply);
  const shown = reply.replace(/[«»]/g, "").includes(wanted);
  if (process.env.VERBOSE && (!shown || state === "running")) console.error(JSON.stringify(args), `\n${reply}\n`);
  if (!shown) await server.call({ action: "stdout", id: started ?? id, until: wanted, timeout: 5 });
  if (!shown) await server.call({ action: "stream", id: started ?? id, timeout: 0.5 });
  if (started) await server.call({ action: "stop", id: started });
  if (after) await server.call({ action: "stdin", id, ...after });
  return {
    slow: seconds > 0,
    addedMs: ms - seconds * 1000,
    state,
    early: !shown && state !== "running",
    timedOut: state === "running",
  };
}

/** `quick` steps, with one among them for each of `silences`, in which the program works for that many seconds. */
export async function drive(server, program, quick, silences) {
  const cleanUps = [];
  const context = { dir: server.dir, onEnd: (cleanUp) => cleanUps.push(cleanUp) };
  const id = "subject";
  const steps = [];
  try {
    await server.call({ action: "start", name: id, timeout: 30, ...(await program.start(context)) });
    const total = quick + silences.length;
    const every = Math.floor(total / silences.length);
    for (let count = 0; count < total; count++) {
      const n = FIRST + count;
      const seconds = (count % every === 2 && silences[Math.floor(count / every)]) || 0;
      steps.push(
        await step(server, id, seconds ? program.slow(n, seconds, context) : program.quick(n), n * 7, seconds),
      );
    }
  } finally {
    await server.call({ action: "stop" });
    for (const cleanUp of cleanUps) await cleanUp();
  }
  return steps;
}
