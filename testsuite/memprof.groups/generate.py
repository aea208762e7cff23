#!/usr/bin/env python3
"""Write a random program of several binaries, and an input for it.

Usage: generate.py SEED [PROFILE.json]

Each function takes a path, a list of numbers that picks one of its statements at each
level.  The functions call each other freely, so they recurse, and some paths first
make a call that ends in an exception or a longjmp.

Without a profile this writes the sources and training.txt, where the calls on the stack
decide which blocks are cold.  With one it writes unseen.txt, which has other and longer
paths, and is the oracle: a block is cold if the profile places its group, which is its
allocation together with the marked calls on its stack.
"""
import json
import pathlib
import random
import sys

FILES = ["main.cc", "unit.cc", "library.cc", "plain.c"]
PATH_WORDS = 256

ATTRIBUTES = ["", "NOINLINE", "NOINLINE", "__attribute__ ((noipa))", "__attribute__ ((weak))"]
ALLOCATIONS = ["malloc (SIZE)", "calloc (SIZE, 1)", "realloc (0, SIZE)", "memset (malloc (SIZE), 0, SIZE)",
               "strdup (text)"]
CXX_ALLOCATIONS = ["new char[SIZE]", "::operator new (SIZE)"]

HEADER = """#include "check.h"
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#define SIZE 1024
typedef const int *Path;
#ifdef __cplusplus
extern "C" {
#endif
extern __thread jmp_buf *landing;
extern char text[SIZE];
void *leave (Path);
%s
#ifdef __cplusplus
}
#endif
"""

MAIN = """
#include <fstream>
#include <thread>
#include <vector>
__thread jmp_buf *landing;
char text[SIZE];
void *leave (Path p) { if (*p) longjmp (*landing, 1); throw 1; }
static int cases[4096][%d], count;
static void work ()
{
  for (int i = 0; i < count; i++)
    expect_block (f0 (cases[i] + 1), SIZE, cases[i][0] ? COLD_BLOCK : BUSY_BLOCK, i + 1);
}
int main (int, char **argv)
{
  memset (text, 'x', SIZE - 1);
  std::ifstream input (argv[1]);
  for (int length; input >> length; count++)
    for (int i = 0; i < length; i++)
      input >> cases[count][i];
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; i++)
    threads.emplace_back (work);
  for (std::thread &thread : threads)
    thread.join ();
}
""" % PATH_WORDS


class Program:
    """STATEMENTS has, for each function, a list of (kind, calls).  A call is its callee,
    or None for an allocation, and its file and line."""

    def __init__(self, rng):
        count = rng.randint(6, 10)
        self.lines = {file: ['#include "program.h"'] for file in FILES}
        self.statements = []
        for number in range(count):
            self.add_function(rng, number, count, FILES[number % len(FILES)])
        declarations = (f"void *f{k} (Path); extern void *(*volatile pointer{k}) (Path);" for k in range(count))
        self.header = HEADER % "\n".join(declarations)

    def add_function(self, rng, number, count, file):
        lines, statements = self.lines[file], []

        def call(template, argument):
            callee = rng.randrange(count)
            lines.append(template % f"{rng.choice(['f', 'f', 'pointer'])}{callee} ({argument})")
            return callee, (file, len(lines))

        lines.append(f"void *(*volatile pointer{number}) (Path) = f{number};")
        lines.append(f"{rng.choice(ATTRIBUTES)} void *f{number} (Path p) {{")
        kinds = ["tail", "kept"] + rng.sample(["tail", "setjmp"] + ["catch"] * file.endswith("cc"), 2)
        for choice, kind in enumerate(kinds + ["allocation"] * (number == 1 or rng.random() < 0.4)):
            test = f"  if (*p == {choice})"
            if kind == "allocation":
                lines.append(f"{test} return {rng.choice(ALLOCATIONS + CXX_ALLOCATIONS * file.endswith('cc'))};")
                calls = [(None, (file, len(lines)))]
            elif kind == "tail":
                calls = [call(test + " return %s;", "p + 1")]
            elif kind == "kept":
                calls = [call(test + " { void *block = %s; opaque (0); return block; }", "p + 1")]
            elif kind == "catch":
                calls = [call(test + " { try { %s; } catch (int) {}", "p + 2"), call("    return %s; }", "p + p[1]")]
            else:
                lines.append(f"{test} {{ jmp_buf here, *outer = landing; landing = &here; if (!setjmp (here))")
                calls = [call("    %s;", "p + 2"), call("    landing = outer; return %s; }", "p + p[1]")]
            statements.append((kind, calls))
        lines += ["  return leave (p + 1);", "}"]
        self.statements.append(statements)

    def walk(self, rng, function, depth, leaves_by=None):
        """Return a path from FUNCTION and the stack at its end, outermost first, or None.  After DEPTH
        calls it allocates, or if LEAVES_BY is "catch" or "setjmp", it goes to the nearest of those."""
        statements = self.statements[function]
        if depth <= 0 and leaves_by:
            return [-1, int(leaves_by == "setjmp")], []
        if depth <= 0 and statements[-1][0] == "allocation":
            return [len(statements) - 1], [statements[-1][1][0][1]]
        if depth < -4:
            return None
        choice = rng.choice([i for i, (kind, _) in enumerate(statements) if kind != "allocation"])
        kind, calls = statements[choice]
        path = [choice]
        if len(calls) == 2:
            failing, _ = self.walk(rng, calls[0][0], min(depth - 1, rng.randint(0, 3)), kind)
            path += [len(failing) + 2, *failing]
        rest = self.walk(rng, calls[-1][0], depth - 1, leaves_by)
        return rest and (path + rest[0], [calls[-1][1], *rest[1]])

    def walks(self, rng, count, depth):
        found = (self.walk(rng, 0, rng.randint(1, depth)) for _ in range(count))
        return [each for each in found if each and len(each[0]) < PATH_WORDS - 1]


def write_input(name, cases):
    pathlib.Path(name).write_text("".join(f"{len(path) + 1} {int(cold)} {' '.join(map(str, path))}\n" for path, cold in cases))


def write_training(rng, program):
    walks = program.walks(rng, 600, 5)
    frames = [frame for _, stack in walks for frame in stack[:-1]]
    deciding = [rng.choice(frames) for _ in range(3)]
    colds = {}
    write_input("training.txt", ((path, colds.setdefault((stack[-1], *(frame in stack for frame in deciding)), len(colds) % 2))
                                 for path, stack in walks))
    pathlib.Path("program.h").write_text(program.header)
    for file, lines in program.lines.items():
        pathlib.Path(file).write_text("\n".join(lines) + "\n" + MAIN * (file == "main.cc"))


def write_unseen(rng, program, profile):
    def place(frame):
        return pathlib.Path(frame["file"]).name, frame["line"]

    def group(stack):
        return stack[-1], frozenset(marks.intersection(stack[:-1]))

    marks = set(map(place, profile["marks"]))
    heaps = {group([place(frame) for frame in reversed(context["stack"])]): context["heap"] for context in profile["contexts"]}
    cases = [(path, heaps[group(stack)]) for path, stack in program.walks(rng, 2000, 12) if group(stack) in heaps]
    write_input("unseen.txt", cases)
    print(len(marks), len(cases), sum(cold for _, cold in cases))


def main():
    rng = random.Random(int(sys.argv[1]))
    program = Program(rng)
    while len(program.walks(random.Random(0), 100, 5)) < 50:
        program = Program(rng)
    if len(sys.argv) > 2:
        write_unseen(random.Random(-int(sys.argv[1])), program, json.loads(pathlib.Path(sys.argv[2]).read_text()))
    else:
        write_training(rng, program)


if __name__ == "__main__":
    main()
