// What this build is, and which daemons it can talk to.

import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** Raised only when a daemon and a client of different releases can no longer understand each other. */
export const PROTOCOL = 1;
