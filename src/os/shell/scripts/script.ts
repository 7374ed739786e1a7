// What the start-up scripts have in common: how they are written here, and the marks (OSC 133) that they print.

/** A template whose backslashes are the shell's. Write `$\{` where `${` would interpolate. */
export function script(text: TemplateStringsArray, ...values: string[]): string {
  return String.raw(text, ...values).replaceAll("$\\{", "${");
}

// These are the text between ESC and BEL. `aid` tells ours from those of a prompt theme that marks prompts too.

export const PROMPT_BEGINS = "]133;A";
export const PROMPT_DRAWN = "]133;B;aid=terseterm";
/** Ends a prompt that asks for the rest of a command. */
export const MORE_WANTED = "]133;B;k=s;aid=terseterm";
export const COMMAND_STARTS = "]133;C";
export const commandEnded = (status: string) => `]133;D;${status};aid=terseterm`;
