#!/usr/bin/env bash
# Makes docs/demo.gif: terseterm drives gdb to the cause of a crash, and records it. Needs gcc, gdb and `npm run build`.
set -euo pipefail

docs=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
export TERSETERM_HOME=$scratch/home
terseterm() { node "$docs/../dist/terseterm.mjs" "$@"; }
trap 'terseterm kill-server 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"

cat >cart.c <<'C'
#include <stdio.h>

struct item { const char *name; int cents; struct item *next; };

int total(struct item *item, int count) {
  int sum = 0;
  for (int i = 0; i <= count; i++, item = item->next)
    sum += item->cents;
  return sum;
}

int main(void) {
  struct item cake = {"cake", 450, NULL}, tea = {"tea", 320, &cake};
  printf("%d\n", total(&tea, 2));
}
C
gcc -g -fdebug-prefix-map="$PWD"=. -o cart cart.c
cat >setup.gdb <<'GDB'
set debuginfod enabled off
set tui active-border-mode normal
set style tui-active-border foreground blue
set tui compact-source on
break total
run
tui new-layout demo src 1 cmd 1
layout demo
GDB

terseterm start --cols 80 --rows 24 gdb "gdb -q -nx -x setup.gdb cart" >/dev/null 2>&1
terseterm record gdb "$docs/demo.gif" --force --idle 1.2 >/dev/null
for command in next next "print *item" continue backtrace "info locals" "print i <= count"; do
  sleep 1.2
  terseterm stdin gdb "$command" >/dev/null 2>&1
  sleep 0.3
  terseterm stdin gdb ::Enter >/dev/null 2>&1
done
terseterm record gdb --stop
