// Loads the packages that draw pictures. They are megabytes of wasm, and so are installed beside the bundle.

import { setFlagsFromString } from "node:v8";
import { importOutside } from "../../os/bundled.ts";
import { CallError, codeOf } from "../../protocol/errors.ts";

/** V8 optimises a wasm function once it has run about this many bytes. At its default, that is 40% of a render's CPU time. */
const OPTIMISE_LATE = "--wasm-tiering-budget=500000000";

export async function importForPictures<Module>(name: string): Promise<Module> {
  setFlagsFromString(OPTIMISE_LATE);
  try {
    return (await importOutside(name)) as Module;
  } catch (error) {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new CallError(`pictures need ${name}, which terseterm.mjs alone lacks; install the package, or use .cast`);
  }
}
