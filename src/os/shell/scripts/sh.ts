// The start-up script of sh and dash, which read the file that ENV names. TERSETERM_ENV is the user's own ENV.

import { script } from "./script.ts";

export const SH = script`
__terseterm_dir=$\{TERSETERM_RC%/*}
if [ -n "$\{TERSETERM_ENV+set}" ]; then ENV=$TERSETERM_ENV; else unset ENV; fi
unset TERSETERM_ENV TERSETERM_RC
if [ -r "$\{ENV-}" ]; then . "$ENV"; fi
if [ -n "$\{BASH_VERSION-}" ]; then
  TERSETERM_READ=
  . "$__terseterm_dir/bashrc"
fi
`;
