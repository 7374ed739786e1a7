// Finds the Chrome, Chromium or Edge that is already on the machine.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { which } from "../../os/shell/which.ts";
import { BrowseError } from "../errors.ts";

const COMMANDS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge"];

/** The first entry whose file exists names the package manager. */
const LINUX_INSTALLS = [
  ["/usr/bin/snap", "sudo snap install chromium"],
  ["/usr/bin/dnf", "sudo dnf install chromium"],
  ["/usr/bin/pacman", "sudo pacman -S chromium"],
  ["/usr/bin/zypper", "sudo zypper install chromium"],
  ["/sbin/apk", "sudo apk add chromium"],
] as const;

function usualPlaces(): string[] {
  if (process.platform === "darwin") {
    return ["Google Chrome", "Chromium", "Microsoft Edge"].flatMap((app) =>
      ["/", homedir()].map((root) => join(root, "Applications", `${app}.app`, "Contents", "MacOS", app)),
    );
  }
  if (process.platform === "win32") {
    const roots = [process.env.LOCALAPPDATA ?? "", "C:\\Program Files", "C:\\Program Files (x86)"].filter(Boolean);
    return ["Google/Chrome/Application/chrome", "Chromium/Application/chrome", "Microsoft/Edge/Application/msedge"] //
      .flatMap((program) => roots.map((root) => join(root, `${program}.exe`)));
  }
  return [];
}

function installCommand(): string {
  if (process.platform === "darwin") return "brew install --cask google-chrome";
  if (process.platform === "win32") return "winget install Google.Chrome";
  const command = LINUX_INSTALLS.find(([file]) => existsSync(file))?.[1] ?? "sudo apt install chromium";
  return process.getuid?.() === 0 ? command.replace("sudo ", "") : command;
}

export function findBrowser(): string {
  const chosen = process.env.TERSETERM_BROWSER;
  const candidates = chosen ? [chosen] : [...COMMANDS, ...usualPlaces()];
  const found = candidates.map((name) => which(name, process.env, process.cwd())).find(Boolean);
  if (found) return found;
  if (chosen) throw new BrowseError(`TERSETERM_BROWSER is ${chosen}, which is not a program; correct or unset it`);
  throw new BrowseError(
    `browse needs Chrome, Chromium or Edge (on PATH or in TERSETERM_BROWSER); run: ${installCommand()}`,
  );
}
