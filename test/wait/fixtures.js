// The recorded sessions in traces/. bench/readiness/record.js makes them; a user's own can be added with gzip.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readTrace } from "../../src/wait/trace.ts";
import { ROOT } from "../support/sandbox.js";

const FOLDER = join(ROOT, "test/wait/traces");

/** Such as `bash.probe` and `bash.blind`. */
export const TRACES = readdirSync(FOLDER).map((file) => file.replace(/\.trace\.gz$/, ""));

export const traceOf = (name) => readTrace(gunzipSync(readFileSync(join(FOLDER, `${name}.trace.gz`))).toString());
