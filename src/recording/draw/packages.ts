// Loads the packages that draw pictures. They are megabytes of wasm, and so are installed beside the bundle.

import { importOutside } from "../../os/bundled.ts";
import { CallError, codeOf } from "../../protocol/errors.ts";

export async function importForPictures<Module>(name: string): Promise<Module> {
  try {
    return (await importOutside(name)) as Module;
  } catch (error) {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new CallError(`pictures need ${name}, which terseterm.mjs alone lacks; install the package, or use .cast`);
  }
}
