// fish's start-up script, which runs after the user's configuration. A history with no name stays off disk.

import { COMMAND_STARTS, commandEnded, MORE_WANTED, PROMPT_BEGINS, PROMPT_DRAWN, script } from "./script.ts";

export const FISH = script`
set -g __terseterm_dir (string replace -r '/[^/]*$' '' -- $TERSETERM_RC)
set -e TERSETERM_RC
set -gx fish_history ''
function __terseterm_started --on-event fish_preexec
  set -l fish_trace
  set -g __terseterm_generation $status_generation
  builtin printf '\e${COMMAND_STARTS}\a'
  # A command that only starts a shell: see nested.ts.
  set -l words (string trim -- $argv[1] | string split -n ' ')
  string match -qr '^ *(exec +)?(\$SHELL|([\w./+-]*/)?(bash|zsh|fish|sh|dash|pwsh))( +-[-\w]+)*\s*$' -- $argv[1]; or return 0
  set words (string replace '$SHELL' "$SHELL" -- $words)
  if test $words[1] = exec; and command -q $words[2]
    stty icanon echo icrnl
    exec /bin/sh $__terseterm_dir/launch $words[2..-1]
  else if command -q $words[1]; and not string match -q '*/*' $words[1]; and not functions -q $words[1]
    function $words[1] -V words
      functions -e $words[1]
      /bin/sh $__terseterm_dir/launch $words
    end
  end
end
function __terseterm_done --on-event fish_postexec
  set -l last $status
  # A command such as set leaves the status of the one before. A failed expansion sets one, in no new generation.
  set -l left $__terseterm_status
  set -g __terseterm_status $last
  if test -n "$status_generation" -a "$status_generation" = "$__terseterm_generation"
    contains $last 121 123 124; or set last 0
    # A program would have made a new generation, had it run in the foreground.
    if test "$last" = "$left"
      command -q -- (string match -r '^\s*\K[\w./-]+(?=.*[^&\s]\s*$)' -- $argv[1]; or echo ''); or set last 0
    end
  end
  builtin printf '\e${commandEnded("%s")}\a' $last
end
# fish has no second prompt: Enter in an unfinished command opens a new line, which is where the mark must be.
function __terseterm_enter
  set -l fish_trace
  set -l flaw 0
  if string match -qr '\S' -- (commandline); and not string match -qr '^(2|3\.[0-3])\.' $version
    commandline --is-valid; or set flaw $status
  end
  # To the parser a last backslash is an error, though Enter only opens a new line after it.
  if test $flaw = 1; and string match -qr '(?<!\x5c)(\x5c\x5c)*\x5c$' -- (commandline)[-1]
    set flaw 2
  end
  if test $flaw = 2
    builtin printf '\eD\e${MORE_WANTED}\a\eM'
  else if test $flaw = 1
    # A command that does not parse would stay in the editor, and be joined by the next.
    builtin printf '\e${commandEnded("2")}\a'
    commandline --function execute beginning-of-buffer begin-selection end-of-buffer kill-selection end-selection
    return
  else if abbr --query -- (commandline --current-token); and not commandline --paging-mode
    # Enter would expand an abbreviation that is at the cursor.
    commandline --insert ' '
  end
  # A suggestion that stayed on the line would read as part of the command.
  commandline --function suppress-autosuggestion execute
end
# C-c gives a new prompt, as in other shells. By itself fish ignores it on an empty line, and from version 4 on only clears the line.
function __terseterm_cancel
  set -l fish_trace
  commandline --insert ' '
  commandline --function cancel-commandline
end
function __terseterm_wrap --on-event fish_prompt
  set -l fish_trace
  builtin printf '\e${PROMPT_BEGINS}\a'
  test -z "$fish_history"; or set -gx fish_history ''
  set -l mode default
  string match -qr 'vi|hybrid' -- "$fish_key_bindings"; and set mode insert
  # A theme that is loaded later may take Enter.
  if test "$__terseterm_bound" != "-$fish_key_bindings"; or not bind -M $mode \r | string match -q '*__terseterm_enter'
    set -g __terseterm_bound "-$fish_key_bindings"
    # The keys that expand abbreviations, and those that plugins pair or expand.
    for key in ' ' ';' '|' '&' '<' '>' '(' ')' '[' ']' '{' '}' '"' "'" '!' '$' '.'
      bind -M $mode $key self-insert
    end
    bind -M $mode \r __terseterm_enter
    bind -M $mode \n __terseterm_enter
    bind -M $mode \cc __terseterm_cancel
    # Before version 4, fish drops the tabs of a paste.
    bind -M paste \t 'commandline --insert \t'
  end
  functions fish_prompt | string match -q '*__terseterm_prompt*'; and return
  # Each has a name of its own: a venv's prompt calls the one that it has replaced.
  set -ga __terseterm_prompts __terseterm_prompt_(count $__terseterm_prompts)
  set -l inner $__terseterm_prompts[-1]
  functions -c fish_prompt $inner
  function fish_prompt -V inner
    builtin printf '%s' ($inner | string collect)
    builtin printf '\e${PROMPT_DRAWN}\a'
  end
end
`;
