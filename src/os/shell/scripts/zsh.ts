// zsh's start-up files. ZDOTDIR names their folder until the last has been read; each reads the user's of its own name.
//
// With TERSETERM_READ set, as for `zsh -f`, no other file is read. TERSETERM_ZDOTDIR is the user's own ZDOTDIR.

import { NO_HISTORY_LINK } from "../../home.ts";
import { INTERCEPT } from "./nested.ts";
import { COMMAND_STARTS, commandEnded, MORE_WANTED, PROMPT_BEGINS, PROMPT_DRAWN, script } from "./script.ts";

/** As in bash, a glob that matches nothing or is malformed is passed on, and so is `=word`. */
export const ZSH_LIKE_BASH = ["nonomatch", "nobadpattern", "noequals"];

/** Each hook's stderr is closed off, which hides it from `set -x`. After `exec >file` the shell's stdout is no place for a mark. */
const HOOKS = script`
__terseterm_mark() { builtin printf '\e%s\a' "$@" >/dev/tty }
__terseterm_drawn() {
  if [[ $CONTEXT == cont ]]; then __terseterm_mark '${MORE_WANTED}'; else __terseterm_mark '${PROMPT_DRAWN}'; fi
}
__terseterm_insert() { [[ $KEYMAP != vicmd ]] || zle .vi-insert }
__terseterm_started() { {
  emulate -L zsh
  __terseterm_mark '${COMMAND_STARTS}'
  [[ $\{3-} != *(source|.)\ *(zshrc|zprofile|zshenv)* ]] || __terseterm_reading=1
  __terseterm_schedule
  [[ -z $__terseterm_reading && $\{3-} != *(sh|SHELL)* ]] || __terseterm_watch
} 2>/dev/null }
# A command may assign precmd_functions. A scheduled event runs before the prompt too, and is out of its reach.
__terseterm_schedule() { sched +0 '{ __terseterm_hook && :; } 2>/dev/null' }
# Where it is not needed it must not run: it would reset $_ and pipestatus.
__terseterm_unschedule() {
  emulate -L zsh
  local index=$\{zsh_scheduled_events[(I)*__terseterm_hook*]}
  (( ! index )) || sched -$index
}
__terseterm_done() { {
  local last=$\{1-$?}
  __terseterm_mark "${commandEnded("$last")}" '${PROMPT_BEGINS}'
  __terseterm_unschedule
  __terseterm_unwatch
  [[ -z $__terseterm_reading ]] || __terseterm_settle
  __terseterm_forget
  __terseterm_literal
  __terseterm_attach
} 2>/dev/null }
__terseterm_attach() {
  emulate -L zsh
  preexec_functions=($\{preexec_functions:#__terseterm_started} __terseterm_started)
  # What calls the widget fails under another emulation, unless it has been loaded in this way.
  zmodload zsh/zle && emulate zsh -c 'autoload -Uz add-zle-hook-widget && add-zle-hook-widget line-init __terseterm_insert'
  # The mark comes first: a theme with a transient prompt has the whole line edited within its own widget.
  local -a widgets
  zle -N __terseterm_drawn
  zstyle -a zle-line-init widgets widgets
  zstyle zle-line-init widgets 0:__terseterm_drawn $\{widgets:#*:__terseterm_drawn}
  # Plugins bind keys late too. Each printable key types itself, with no pairing, quoting or expansion.
  bindkey -R ' -~' .self-insert
  bindkey '^M' .accept-line '^J' .accept-line '^[[200~' .bracketed-paste
}
__terseterm_hook() {
  local last=$?
  [[ " $\{precmd_functions[*]-} " != *" __terseterm_done "* ]] || return $last
  precmd_functions+=(__terseterm_done)
  __terseterm_done $last
  return $last
}
__terseterm_forget() { export HISTFILE=$\{__terseterm_dir%/*}/${NO_HISTORY_LINK}; SAVEHIST=0 }
# zsh has looked at bang_hist by the time that a prompt's hooks run, but not yet at histchars.
__terseterm_literal() { setopt no_bang_hist interactive_comments; histchars=$'\1\2#' }
# The DEBUG trap is slow, so it is set only around text that may start a shell.
__terseterm_watch() {
  setopt no_local_traps
  (( $\{+functions[TRAPDEBUG]} )) && return 0
  __terseterm_count=0
  # Only as a function does it leave pipestatus alone. It would slow a long loop down, so there it ends.
  TRAPDEBUG() { {
    if [[ -z $__terseterm_reading ]] && (( ++__terseterm_count > 200 )); then __terseterm_unwatch; else __terseterm_before; fi
  } 2>/dev/null }
}
__terseterm_unwatch() {
  [[ $\{functions[TRAPDEBUG]-} != *__terseterm_* ]] || trap - DEBUG
  __terseterm_release
}
__terseterm_before() {
  emulate -L zsh
  [[ $ZSH_DEBUG_CMD != *(exec |exit)* ]] || __terseterm_forget
  [[ $\{funcstack[3]-} == (__terseterm_*|exec|$__terseterm_stand_in) && -n $\{funcstack[3]-} ]] && return 0
  [[ $\{__terseterm_stand_in:+sh}$ZSH_DEBUG_CMD != *(sh|SHELL|exec )* ]] || __terseterm_intercept "$ZSH_DEBUG_CMD"
  return 0
}
`;

/** Undoes what start-up files set for a person's fingers. What is typed later is meant, and stays. */
const SETTLE = script`
__terseterm_settle() {
  __terseterm_reading=
  setopt ${ZSH_LIKE_BASH.join(" ")} no_null_glob no_csh_null_glob no_glob_dots case_glob no_extended_glob no_rc_quotes
  setopt no_correct no_correct_all rm_star_silent no_auto_cd no_cdable_vars no_auto_resume no_hup no_check_jobs
  unset TMOUT
  [[ $\{#galiases[@]} == 0 ]] || unalias -- "$\{(@k)galiases}"
  # Sequences such as jk, which would leave vi's insert mode in the middle of a word.
  local code
  for code in {32..126}; do bindkey -rp -- "\\x$(([##16]code))"; done
}
`;

/** The user's file is read at the top level, or what it declares would be local. */
const reading = (name: string, more: string) => script`
{ __terseterm_open ${name} } 2>/dev/null && source "$__terseterm_file"
{ __terseterm_close; if [[ -o rcs ]] && ${more}; then __terseterm_divert; fi } 2>/dev/null
`;

const ZSHENV = script`
__terseterm_dir=$ZDOTDIR __terseterm_reading=1 __terseterm_stand_in=
__terseterm_zdotdir=$\{TERSETERM_ZDOTDIR+export ZDOTDIR=$\{(q)TERSETERM_ZDOTDIR}}
[[ -z $\{TERSETERM_READ+set} ]] || unsetopt rcs
unset TERSETERM_ZDOTDIR TERSETERM_READ
${INTERCEPT}${HOOKS}${SETTLE}
__terseterm_open() {
  unset ZDOTDIR
  eval "$__terseterm_zdotdir"
  __terseterm_file=$\{ZDOTDIR:-$HOME}/$1
  [[ -o rcs && -r $__terseterm_file ]] || return 1
  [[ $(<"$__terseterm_file") != *exec\ * ]] || __terseterm_watch
}
__terseterm_close() {
  __terseterm_unwatch
  __terseterm_forget
  __terseterm_literal
}
__terseterm_divert() {
  __terseterm_zdotdir=$\{ZDOTDIR+ZDOTDIR=$\{(q)ZDOTDIR}}
  [[ $\{(t)ZDOTDIR-} != *export* ]] || __terseterm_zdotdir="export $__terseterm_zdotdir"
  unset ZDOTDIR
  ZDOTDIR=$__terseterm_dir
}
PROMPT_EOL_MARK=
precmd_functions+=(__terseterm_done)
zmodload zsh/sched 2>/dev/null && __terseterm_schedule
${reading(".zshenv", "true")}`;

export const ZSH_FILES = {
  ".zshenv": ZSHENV,
  ".zprofile": reading(".zprofile", "true"),
  ".zshrc": reading(".zshrc", "[[ -o login ]]"),
  ".zlogin": reading(".zlogin", "false"),
};
