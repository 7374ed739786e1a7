// A home as a person has it: long history files, and start-up files that are set up for fingers.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const OLD = Array.from({ length: 5000 }, (_, n) => `echo old ${n}\n`).join("");
const HISTORIES = {
  ".bash_history": OLD,
  ".own_history": OLD,
  ".zsh_history": OLD,
  ".local/share/fish/fish_history": "- cmd: echo old 1\n  when: 1\n",
  ".local/share/powershell/PSReadLine/ConsoleHost_history.txt": OLD,
};

export const START_UP = {
  ".bash_profile": ". ~/.bashrc\n",
  ".bashrc": String.raw`HISTFILE=~/.own_history
HISTSIZE=100 HISTFILESIZE=100 TMOUT=600 PS1='b> ' PROMPT_COMMAND='history -a'
shopt -s histappend autocd nullglob dotglob
bind '"(": "()\C-b"'; bind '"jk": "left insert mode"'
`,
  ".zshrc": `HISTFILE=~/.zsh_history HISTSIZE=100 SAVEHIST=100 TMOUT=600 PS1='z> '
setopt share_history correct_all auto_cd extended_glob glob_dots
precmd_functions=() preexec_functions=()
alias -g G='| grep'; bindkey -s jk 'left insert mode'; bindkey -s '(' '()'
`,
  ".config/fish/config.fish": `set fish_greeting; function fish_prompt; echo 'f> '; end
abbr --add --position anywhere G '| grep' 2>/dev/null; bind '(' 'commandline -i "()"'
`,
  ".config/powershell/Microsoft.PowerShell_profile.ps1": `function prompt { 'p> ' }
Set-PSReadLineKeyHandler -Chord '(' -ScriptBlock { [Microsoft.PowerShell.PSConsoleReadLine]::Insert('()') }
`,
  // fish would otherwise index the manual pages in the background.
  ".local/share/fish/generated_completions/none": "",
};

/** It contacts nobody, and .NET spends less on compiling code that a short run hardly uses. */
export const QUIET_PWSH = {
  POWERSHELL_UPDATECHECK: "Off",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  DOTNET_TC_CallCounting: "0",
  DOTNET_TieredPGO: "0",
  DOTNET_EnableWriteXorExecute: "0",
};

export function furnish(box) {
  for (const [name, text] of Object.entries({ ...HISTORIES, ...START_UP })) box.write(name, text);
  return box;
}

export function assertHistoriesUntouched({ dir }) {
  const found = readdirSync(dir, { recursive: true }).filter((name) => /history/.test(name) && !/^\.terse/.test(name));
  assert.deepEqual(found.sort(), Object.keys(HISTORIES).sort());
  const changed = found.filter((name) => readFileSync(join(dir, name), "utf8") !== HISTORIES[name]);
  assert.deepEqual(changed, []);
}
