// What a model wants done, step by step, in terms that no server owns.
//
// A step does one of `start` (a command), `type` and `keys` (in tmux's names), or `meanwhile` (something else happens).
//   shows     patterns that the replies to this step must hold; a step without any need not be looked at
//   selected  the menu item that the replies must show as selected
//   exit      the exit code that they must show
//   ends      the program ends in this step
//   until     what the program prints when it is ready, if it will never ask for input
//   slow      it is real work, which a busy machine may need more than ten seconds for
//   lines     how many it prints, where that is more than a terminal usually keeps
//   grep      the caller knows what to look for
// `done` checks what the task left behind. `ceiling` is what terseterm may spend.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const copy = (name) => (dir) => copyFileSync(new URL(`../workloads/${name}`, import.meta.url), join(dir, name));
const sh = (dir, command) => execFileSync("sh", ["-c", command], { cwd: dir, encoding: "utf8", stdio: "pipe" });
const lines = (count, lineOf) => Array.from({ length: count }, (_, n) => `${lineOf(n + 1)}\n`).join("");
const write = (dir, name, text) => writeFileSync(join(dir, name), text);

const UNDECLARED = /src\/mod2500\.c:42:7: error: 'frobnicate' undeclared/;

export const TASKS = [
  {
    name: "python",
    title: "Python REPL, five lines",
    needs: ["python3"],
    ceiling: { calls: 7, tokens: 200 },
    steps: [
      { start: "python3 -q" },
      { type: "2+2\r", shows: [/^4$/m] },
      { type: "sum(range(101))\r", shows: [/^5050$/m] },
      { type: "'ab'*3\r", shows: [/^'ababab'$/m] },
      { type: "sorted({3,1,2})\r", shows: [/^\[1, 2, 3\]$/m] },
      { type: "1/0\r", shows: [/Traceback/, /ZeroDivisionError/] },
    ],
  },
  {
    name: "gdb",
    title: "gdb on a crash",
    needs: ["gcc", "gdb"],
    ceiling: { calls: 5, tokens: 280 },
    prepare(dir) {
      copy("crash.c")(dir);
      sh(dir, "gcc -g -o crash crash.c");
    },
    steps: [
      { start: "gdb -q crash" },
      { type: "run\r", shows: [/SIGSEGV/, /crash\.c:5/] },
      { type: "bt\r", shows: [/#0 .* sum /, /#1 .* main /] },
      { type: "p total\r", shows: [/= 1234/] },
    ],
  },
  {
    name: "vim",
    title: "vim, change one word",
    needs: ["vim"],
    ceiling: { calls: 5, tokens: 850 },
    prepare: (dir) =>
      write(
        dir,
        "a.txt",
        lines(200, (n) => `line ${n}: the quick brown fox jumps over the lazy dog`),
      ),
    steps: [
      { start: "vim a.txt", shows: [/line 1:/, /line 23:/] },
      { type: "120G", shows: [/line 109:/, /line 131:/] },
      { type: "4wcwslow", keys: "Escape", shows: [/line 120: the slow brown/] },
      { type: ":w\r", shows: [/written/] },
      { type: ":q\r", ends: true },
    ],
    done: (dir) => readFileSync(join(dir, "a.txt"), "utf8").includes("line 120: the slow brown"),
  },
  {
    name: "build",
    title: "One error in 5,000 lines",
    needs: ["python3"],
    ceiling: { calls: 1, tokens: 200 },
    prepare: copy("build.py"),
    steps: [{ start: "python3 build.py", lines: 5050, shows: [UNDECLARED], exit: 1, ends: true }],
  },
  {
    name: "grep",
    title: "The same, with grep",
    needs: ["python3"],
    ceiling: { calls: 1, tokens: 60 },
    prepare: copy("build.py"),
    steps: [{ start: "python3 build.py", grep: "error", shows: [UNDECLARED], ends: true }],
  },
  {
    name: "dev",
    title: "Dev server, then new lines",
    needs: ["python3"],
    ceiling: { calls: 3, tokens: 380 },
    prepare: copy("dev.py"),
    steps: [
      { start: "python3 dev.py", until: "ready", shows: [/plugin 0$/m, /ready on port 3000/] },
      { meanwhile: (dir) => write(dir, "hit", ""), until: "7ms", shows: [/items\/0 200/, /items\/4 200/] },
    ],
  },
  {
    name: "slow",
    title: "Three silent seconds",
    needs: ["sh"],
    ceiling: { calls: 1, tokens: 25 },
    prepare: copy("slow.sh"),
    steps: [{ start: "sh slow.sh", shows: [/answer: 42/], ends: true }],
  },
  {
    name: "menu",
    title: "curses menu",
    needs: ["python3"],
    ceiling: { calls: 2, tokens: 80 },
    prepare: copy("menu.py"),
    steps: [
      { start: "python3 menu.py", shows: [/Pick a fruit/, /elderberry/] },
      { keys: "Down Down Enter", shows: [/picked: cherry/], ends: true },
    ],
  },
  {
    name: "make",
    title: "make -k, one bad file of 90",
    needs: ["make", "gcc"],
    ceiling: { calls: 1, tokens: 300 },
    prepare(dir) {
      mkdirSync(join(dir, "src"));
      for (let n = 10; n < 100; n++)
        write(dir, `src/part${n}.c`, `int part${n}(int count) { return ${n === 55 ? "cuont" : "count"} + ${n}; }\n`);
      const flags = "CFLAGS = -std=c11 -O2 -Wall -Wextra -DNDEBUG -Iinclude";
      write(dir, "Makefile", `CC = gcc\n${flags}\nall: $(patsubst %.c,%.o,$(sort $(wildcard src/*.c)))\n`);
    },
    steps: [
      { start: "make -k", slow: true, shows: [/part55\.c:1:\d+: error: .cuont. undeclared/], exit: 2, ends: true },
    ],
  },
  {
    name: "pytest",
    title: "pytest -v, 2 of 152 fail",
    needs: ["pytest"],
    ceiling: { calls: 1, tokens: 380 },
    prepare: copy("test_cart.py"),
    steps: [
      {
        start: "pytest -v",
        slow: true,
        shows: [/_ test_discount _/, /E +KeyError: 'discount'/, /E +assert 1050 == 1000/],
        exit: 1,
        ends: true,
      },
    ],
  },
  {
    name: "git",
    title: "git add -p, one hunk of two",
    needs: ["git"],
    ceiling: { calls: 3, tokens: 290 },
    prepare(dir) {
      const settings = lines(30, (n) => `option_${n} = off`);
      write(dir, "app.ini", settings);
      sh(dir, "git init -q && git add app.ini && git -c user.name=a -c user.email=a@example.com commit -qm first");
      write(dir, "app.ini", settings.replace("_5 = off", "_5 = on").replace("_25 = off", "_25 = debug"));
    },
    steps: [
      { start: "git add -p", shows: [/diff --git a\/app\.ini/, /\+option_5 = on/, /Stage this hunk/] },
      { type: "y\r", shows: [/@@ -22/, /\+option_25 = debug/] },
      { type: "n\r", ends: true },
    ],
    done: (dir) => /^1\t1\t/.test(sh(dir, "git diff --cached --numstat")),
  },
  {
    name: "sqlite",
    title: "sqlite3, explore and query",
    needs: ["sqlite3"],
    ceiling: { calls: 4, tokens: 160 },
    prepare(dir) {
      const rows = lines(
        60,
        (n) => `insert into orders values (${n}, '${["Oslo", "Lima", "Pune"][n % 3]}', ${n * 7});`,
      );
      write(dir, "fill.sql", `create table orders(id integer primary key, city text, cents integer);\n${rows}`);
      sh(dir, "sqlite3 shop.db < fill.sql");
    },
    steps: [
      { start: "sqlite3 shop.db" },
      { type: ".schema\r", shows: [/CREATE TABLE orders/] },
      { type: "select city, sum(cents) from orders group by 1;\r", shows: [/Lima\|4130/, /Pune\|4270/] },
    ],
  },
  {
    name: "less",
    title: "less, search and scroll",
    needs: ["less"],
    ceiling: { calls: 5, tokens: 570 },
    prepare: (dir) =>
      write(
        dir,
        "app.log",
        lines(500, (n) => (n === 300 ? "#300 upstream timeout" : `#${n} GET /items 200`)),
      ),
    steps: [
      { start: "less app.log", shows: [/#1 /, /#23 /] },
      { type: "/timeout\r", shows: [/#300 upstream/, /#322 /] },
      { type: "3k", shows: [/#297 /, /#299 /] },
      { type: "3k", shows: [/#294 /, /#296 /] },
      { type: "q", ends: true },
    ],
  },
  {
    name: "whiptail",
    title: "whiptail, check the selection",
    needs: ["whiptail"],
    ceiling: { calls: 3, tokens: 110 },
    prepare: copy("deploy.sh"),
    steps: [
      { start: "sh deploy.sh", shows: [/Deploy to/, /production/], selected: "staging" },
      { keys: "Up", selected: "local" },
      { keys: "Enter", shows: [/deploying to local/], ends: true },
    ],
  },
];
