// Passes our start-up scripts on to a shell that is typed in a shell, or that a start-up file `exec`s.
//
// Nothing stays on PATH or in the environment for this, so scripts, `which` and installers see the real shells.
// Just before a command that starts a shell, a function takes that command's name, for that one command.

import { script } from "./script.ts";

/**
 * For bash, zsh and sh, which fish runs it in. It replaces the shell that calls it with the given command, set up as
 * `interactive.ts` sets a session's own shell up. `__terseterm_dir` is the scripts' folder.
 * While `login.ts` asks for the environment, its question goes to the new shell, or is answered in place of any other program.
 */
export const LAUNCH = script`
__terseterm_launch() {
  local file="$\{1-}" name="$\{1##*/}" question="$\{TERSETERM_QUESTION-}" word login= rc=1 profile=1
  if [ -n "$question" ]; then
    case $name in bash|zsh|fish) set -- "$file" ;; *) eval "$question"; exit ;; esac
  elif [ ! -t 0 ] || [ ! -t 1 ]; then
    name=
  fi
  shift
  for word; do
    case $word in
      -i|--interactive|-[nN]o[lL]ogo|-[nN]o[pP]rofile|-P|--private|-N|--no-config) ;;
      -l|--login|-il|-li) login=1 ;;
      --norc|--no-rcs) rc= ;;
      -f) rc=; [ "$name" = zsh ] || name= ;;
      --noprofile) profile= ;;
      *) name= ;;
    esac
  done
  case $name in
    bash)
      if [ -z "$login" ] && [ -n "$rc" ]; then
        set -- --rcfile "$__terseterm_dir/bashrc"
      else
        set -- --noprofile --norc $\{login:+--login}
        export TERSETERM_RC="$__terseterm_dir/bashrc" TERSETERM_READ="$\{login:+$\{profile:+profile}}"
        unset PROMPT_COMMAND
        export PROMPT_COMMAND='. "$TERSETERM_RC"'
      fi ;;
    zsh)
      set -- $\{login:+--login}
      [ -z "$\{ZDOTDIR+set}" ] || export TERSETERM_ZDOTDIR="$ZDOTDIR"
      [ -n "$rc" ] || export TERSETERM_READ=
      export ZDOTDIR="$__terseterm_dir" ;;
    fish)
      export TERSETERM_RC="$__terseterm_dir/init.fish"
      set -- "$@" --init-command 'source $TERSETERM_RC' ;;
    sh|dash)
      [ -z "$\{ENV+set}" ] || export TERSETERM_ENV="$ENV"
      export TERSETERM_RC="$__terseterm_dir/shrc" ENV='$TERSETERM_RC' ;;
    pwsh)
      export TERSETERM_RC="$__terseterm_dir/init.ps1"
      set -- "$@" -NoExit -Command '$rc = $env:TERSETERM_RC; $env:TERSETERM_RC = $null; . $rc; rv rc' ;;
  esac
  [ -z "$question" ] || set -- "$@" -i -c "$question"
  exec "$file" "$@"
}
`;

/** For bash and zsh, whose DEBUG traps give `__terseterm_intercept` the text of each command before it runs. */
export const INTERCEPT = script`${LAUNCH}
__terseterm_release() {
  [[ -z $\{__terseterm_stand_in-} ]] || unset -f "$__terseterm_stand_in"
  __terseterm_stand_in=
}
__terseterm_intercept() {
  __terseterm_release
  local text="$\{1##*&& }" word
  text=$\{text##*|| }
  case $text in *[\<\>\;\&\|]*) return 0 ;; esac
  case $text in
    "exec "[!-]* | [A-Z_]*=*" exec "[!-]*)
      [[ $text == *sh* || $text == *SHELL* || -n $\{TERSETERM_QUESTION-} ]] || return 0
      # In POSIX mode bash refuses a function of this name.
      [[ $\{SHELLOPTS-} != *posix* ]] || return 0
      __terseterm_stand_in=exec
      function exec {
        { set +x; __terseterm_release; } 2>/dev/null
        if command -v -- "$\{1-}" >/dev/null; then __terseterm_launch "$@"; else exec "$@"; fi
      }
      return 0 ;;
  esac
  while [[ $text == *" "* && $\{text%% *} == [A-Za-z_]*=* ]]; do text=$\{text#* }; done
  word=$\{text%% *}
  case $\{text#"$word"} in *[!-a-zA-Z\ ]* | *" "[!-]*) return 0 ;; esac
  word=$\{word//\"/}
  case $word in '$SHELL' | '$\{SHELL}') word=$\{SHELL-} ;; esac
  case $word in *[!-a-zA-Z0-9_./+]*) return 0 ;; esac
  case $\{word##*/} in bash | zsh | fish | sh | dash | pwsh) ;; *) return 0 ;; esac
  if typeset -f -- "$word" >/dev/null || ! command -v -- "$word" >/dev/null; then return 0; fi
  __terseterm_stand_in=$word
  eval "function $word { ( { set +x; __terseterm_release; } 2>/dev/null; __terseterm_launch $word \"\$@\" ); }"
}
`;
