// Lines after which somebody else may be reading.

import { LONGEST_COMMAND } from "./command-line.ts";
import { LONGEST_PROMPT, PROGRAMS } from "./programs.ts";

export function leaves(line: string): boolean {
  return PROGRAMS.quit.typed.test(line.slice(-LONGEST_PROMPT));
}

export function mayCommandEditor(line: string, inLongText: boolean): boolean {
  return (inLongText ? PROGRAMS.likelyEditorCommand : PROGRAMS.editorCommand).typed.test(line);
}

export function handsOver(line: string): boolean {
  return leaves(line) || PROGRAMS.askingStatement.typed.test(line.slice(0, LONGEST_COMMAND));
}
