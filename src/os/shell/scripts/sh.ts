// The start-up script of sh and dash, which read the file that ENV names. TERSETERM_ENV is the user's own ENV.
//
// dash has no hooks and no line editor, but expands `$?` in its prompt. So it never marks the start of a command.
// ksh and yash would count the marks as text, and get none.

import { commandEnded, MORE_WANTED, PROMPT_BEGINS, PROMPT_DRAWN, script } from "./script.ts";

const marked = (mark: string) => `$__terseterm_in'\x1b${mark}\x07'$__terseterm_out`;

export const SH = script`
__terseterm_dir=$\{TERSETERM_RC%/*}
if [ -n "$\{TERSETERM_ENV+set}" ]; then ENV=$TERSETERM_ENV; else unset ENV; fi
unset TERSETERM_ENV TERSETERM_RC
if [ -r "$\{ENV-}" ]; then . "$ENV"; fi
if [ -n "$\{BASH_VERSION-}" ]; then
  TERSETERM_READ=
  . "$__terseterm_dir/bashrc"
elif [ -z "$\{KSH_VERSION-}$\{ZSH_VERSION-}$\{YASH_VERSION-}$\{BB_ASH_VERSION-}" ]; then
  __terseterm_first=$\{PS1-} __terseterm_second=$\{PS2-} __terseterm_in= __terseterm_out=
  # BusyBox, known by its help, has an editor that must be told what takes no room.
  if [ "$(command -v help)" = help ]; then __terseterm_in='\[' __terseterm_out='\]'; fi
  # No other shell is to inherit them.
  unset PS1 PS2
  PS1=${marked(commandEnded("$?"))}${marked(PROMPT_BEGINS)}$__terseterm_first${marked(PROMPT_DRAWN)}
  PS2=$__terseterm_second${marked(MORE_WANTED)}
fi
`;
