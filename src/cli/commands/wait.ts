// terseterm wait

import { type Command, Option } from "commander";
import { CallError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { number, withJson, withWaiting } from "../options.ts";
import { run } from "../run.ts";

/** As `timeout` exits. */
const TIMED_OUT = 124;
/** As a shell reports a job that was hung up on. */
const STOPPED = 129;

export function wait(program: Command): void {
  withJson(withWaiting(program.command("wait")))
    .description(
      "wait until input is wanted, or as an option says; exits 124 on timeout, or with the program's code if it ended",
    )
    .argument("<id>", "or several, as a,b: waits for the first of them, and prints its id")
    .argument("[regex]", "the same as --until")
    .addOption(
      new Option("--still <seconds>", "until the screen has not changed for this long")
        .argParser(number)
        .conflicts("exit"),
    )
    .option("--exit", "until the program ends")
    .action(
      async (
        id: string,
        regex: string | undefined,
        { json, timeout = LIMITS.waitSeconds, until = regex, still, exit },
      ) => {
        if (until !== undefined && (exit || still !== undefined))
          throw new CallError("give one of a pattern, --still and --exit");
        const ids = id.includes(",") ? id.split(",").filter(Boolean) : undefined;
        const goal = { until, timeout, still, exit };
        const request = ids ? ({ action: "wait-any", ids } as const) : ({ action: "wait", id } as const);
        const { result } = await run({ ...request, ...goal }, { json });
        if (result.kind !== "session") return;
        if (ids && !json && !result.timedOut) console.log(result.session.id);
        const { state, exitCode = 0, noMatch } = result.session;
        const ended = state === "stopped" ? STOPPED : exitCode;
        if (result.timedOut) process.exitCode = TIMED_OUT;
        else if (until === undefined || noMatch) process.exitCode = ended || Number(noMatch ?? 0);
      },
    );
}
