// Starts the browser: visible where there is a display, and in its sandbox wherever that works.

import type { BrowserContext, BrowserType } from "playwright-core";
import { BrowseError, explain } from "../errors.ts";
import type { Folders } from "./profile.ts";

function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  const native = process.platform === "darwin" || process.platform === "win32";
  return native ? !SSH_CONNECTION : Boolean(DISPLAY || WAYLAND_DISPLAY);
}

export interface Launch {
  chromium: BrowserType;
  executablePath: string;
  folders: Folders;
  headless?: boolean;
}

/** `warnings` says where the browser had to start otherwise than it should. */
export async function launch(request: Launch): Promise<{ context: BrowserContext; warnings: string[] }> {
  const { chromium, executablePath, folders } = request;
  const warnings: string[] = [];
  let headless = request.headless || !hasDisplay();
  // Chromium refuses to start its sandbox as root.
  let chromiumSandbox = process.getuid?.() !== 0;
  for (;;) {
    try {
      const context = await chromium.launchPersistentContext(folders.userData, {
        executablePath,
        headless,
        chromiumSandbox,
        artifactsDir: folders.scratch,
        args: [
          // Writes localStorage after one second instead of five or more.
          "--enable-aggressive-domstorage-flushing",
          // An error page would ask again by itself, and that failure would be told with a later command.
          "--disable-auto-reload",
        ],
        // A window's page follows the window's size.
        viewport: headless ? { width: 1280, height: 720 } : null,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
      folders.adoptSocket();
      return { context, warnings };
    } catch (error) {
      const log = String(error);
      if (!headless && /X ?server|\$DISPLAY|platform failed to initialize/i.test(log)) {
        headless = true;
        warnings.push("the display can't be opened; running headless");
      } else if (chromiumSandbox && /sandboxing failed|No usable sandbox|Failed to move to new namespace/i.test(log)) {
        chromiumSandbox = false;
        warnings.push("the browser's sandbox doesn't work on this system; running without it");
      } else {
        const said = log.match(/(?<=\[err\] ).*/g)?.at(-1);
        throw new BrowseError(`${executablePath} did not start: ${explain(said ?? error)}`);
      }
    }
  }
}
