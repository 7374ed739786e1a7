// A session's timeline, as the CLI gives it.

import { eventually } from "./system.js";

export const historyOf = async (box, id) => JSON.parse((await box.cli(["history", id, "--json"])).stdout);

/** Resolves once a model's call has reached the daemon, with its reply to come. */
export function untilCallArrives(box, id) {
  const isUnderWay = ({ by, ms }) => by === "model" && ms === undefined;
  return eventually("the call", async () => (await historyOf(box, id)).some(isUnderWay));
}
