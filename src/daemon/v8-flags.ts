// What the daemon asks of V8, to keep its memory down in a flood and its first calls quick.
// Under any flag, V8 rejects the bytecode of Node's own modules, and compiling them costs a start 20 ms. So a flag is given
// only where it changes something, and as late as it can be. The build imports this file too.

/** Left alone, Node 24 lets short-lived garbage take over 100 MB more. This size is the default up to Node 22. */
export const START_FLAGS = Number.parseInt(process.versions.node, 10) > 22 ? ["--max-semi-space-size=16"] : [];

const DAEMON_FLAGS = [
  // Left alone, V8 lets the lines that a full log drops pile up to three times all that is live before it collects them.
  // At half this figure, collecting makes a flood a tenth slower.
  "--heap-growing-percent=100",
  // Left alone, V8 caches a function's property look-ups only once it has run often, and most of a call's code runs once a call.
  "--no-lazy-feedback-allocation",
];

export async function setDaemonFlags(): Promise<void> {
  (await import("node:v8")).setFlagsFromString(DAEMON_FLAGS.join(" "));
}
