#!/usr/bin/env python3
"""Write a random C++ program whose every context asks for its own size.

Usage: generate.py SEED FOLDER

Each function takes a path, a list of numbers that picks one of its calls at each
level and ends with a size.  main runs many paths, and says of each block whether it
is cold.  Prints the options that the program needs, its cold bytes and its count of
blocks.
"""
import pathlib
import random
import sys

FILES = 3
LONGEST_PATH = 9

# How a function is defined, given its number {k} and {body}; and how it is called.
# Those in HEADER_KINDS are defined in the header, and the others in one file.
KINDS = {
    "plain": ("void *f{k} (Path p) {{{body}}}", "f{k} ({p})"),
    "noinline": ("NOINLINE void *f{k} (Path p) {{{body}}}", "f{k} ({p})"),
    "static": ("static NOINLINE void *local{n} (Path p) {{{body}}}", "local{n} ({p})"),
    "inline": ("inline void *f{k} (Path p) {{{body}}}", "f{k} ({p})"),
    "always_inline": ("INLINE void *f{k} (Path p) {{{body}}}", "f{k} ({p})"),
    "template": ("template <class T> NOINLINE void *f{k} (T p) {{{body}}}", "f{k}<Path> ({p})"),
    "constructor": ("C{k}::C{k} (Path p) : block ([p] () -> void * {{{body}}} ()) {{}}", "C{k} ({p}).block"),
    "lambda": ("void *f{k} (Path q) {{ auto run = [] (Path p) NOINLINE -> void * {{{body}}};"
               " return run (q); }}", "f{k} ({p})"),
    "alias": ('extern "C" {{ NOINLINE void *real{k} (Path p) {{{body}}} }}\n'
              'void *f{k} (Path) __attribute__ ((alias ("real{k}")));', "f{k} ({p})"),
    "split": ("void *f{k} (Path p) {{\n  if (__builtin_expect (!p, 1)) return 0;\n"
              + "  opaque (0);\n" * 12 + "{body}}}", "f{k} ({p})"),
    "constant": ("NOINLINE void *f{k} (Path p, int n, int) {{ opaque (n); {body}}}", "f{k} ({p}, 7, 0)"),
    "virtual": ("void *V{k}::make (Path p) {{{body}}}\nV{k} object{k};\n"
                "Maker *volatile maker{k} = &object{k};", "maker{k}->make ({p})"),
    "thunk": ("void *V{k}::make (Path p) {{{body}}}\nV{k} object{k};\n"
              "Maker *volatile maker{k} = &object{k};", "maker{k}->make ({p})"),
    "pointer": ("void *f{k} (Path p) {{{body}}}\n"
                "void *(*volatile pointer{k}) (Path) = f{k};", "pointer{k} ({p})"),
    "function": ("std::function<void *(Path)> function{k} = [] (Path p) -> void * {{{body}}};",
                 "function{k} ({p})"),
    "coroutine": ("NOINLINE Task task{k} (Path p) {{{body}}}", "task{k} ({p}).run ()"),
    "thread": ("NOINLINE void *f{k} (Path p) {{ void *block;\n"
               "  std::thread ([&] {{ block = [p] () -> void * {{{body}}} (); }}).join ();\n"
               "  return block; }}", "f{k} ({p})"),
    "openmp": ("NOINLINE void *f{k} (Path p) {{ void *block;\n#pragma omp parallel num_threads (1)\n"
               "  block = [p] () -> void * {{{body}}} ();\n  return block; }}", "f{k} ({p})"),
}
HEADER_KINDS = {"inline", "always_inline", "template"}
# Foreign code calls their bodies, so their callers cannot matter to a hint.
FOREIGN_KINDS = {"thread", "openmp"}

DECLARATIONS = {
    "static": "",
    "inline": "inline void *f{k} (Path);",
    "always_inline": "INLINE void *f{k} (Path);",
    "template": "template <class T> void *f{k} (T);",
    "constructor": "struct C{k} {{ C{k} (Path); void *block; }};",
    "constant": "void *f{k} (Path, int, int);",
    "virtual": "struct V{k} : Maker {{ void *make (Path) override; }};\n"
               "extern V{k} object{k}; extern Maker *volatile maker{k};",
    "thunk": "struct V{k} : Padding, Maker {{ void *make (Path) override; }};\n"
             "extern V{k} object{k}; extern Maker *volatile maker{k};",
    "pointer": "void *f{k} (Path); extern void *(*volatile pointer{k}) (Path);",
    "function": "extern std::function<void *(Path)> function{k};",
    "coroutine": "Task task{k} (Path);",
}

ALLOCATIONS = [
    "new char[N]", "::operator new (N)", "new (std::nothrow) char[N]", "::operator new (N, std::nothrow)",
    "::operator new (N, std::align_val_t (64))", "::operator new[] (N, std::align_val_t (128))",
    "::operator new (N, std::align_val_t (64), std::nothrow)",
    "::operator new[] (N, std::align_val_t (32), std::nothrow)",
    "std::allocator<unsigned char> ().allocate (N)", "vector_block (N)", "string_block (N)",
    "malloc (N)", "calloc (N, 1)", "realloc (0, N)", "aligned_alloc (1, N)", "posix_block (N)",
    "memset (malloc (N), 0, N)", "strdup (text (N))",
]

PRELUDE = """#include "check.h"
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <thread>
#include <vector>
typedef const int *Path;
struct Maker { virtual void *make (Path) = 0; };
struct Padding { virtual void pad () {} long padding; };
#define EITHER(condition, a, b) ((condition) ? (a) : (b))
void *check (void *block);
void *storage ();
const char *text (size_t size);
inline void *through_maker (Maker *maker, Path p) { return maker->make (p); }
inline void *through_pointer (void *(*function) (Path), Path p) { return function (p); }
inline void *vector_block (size_t size)
{ auto *v = new (storage ()) std::vector<signed char>; v->reserve (size); return v->data (); }
inline void *string_block (size_t size)
{ auto *s = new (storage ()) std::string; s->reserve (size - 1); return s->data (); }
inline void *posix_block (size_t size)
{ void *block = 0; return posix_memalign (&block, 64, size) ? 0 : block; }
"""

COROUTINES = """#include <coroutine>
struct Task {
  struct promise_type {
    void *block;
    static void *operator new (size_t) { return storage (); }
    static void operator delete (void *) {}
    Task get_return_object () { return { std::coroutine_handle<promise_type>::from_promise (*this) }; }
    std::suspend_always initial_suspend () { return {}; }
    std::suspend_always final_suspend () noexcept { return {}; }
    void return_value (void *value) { block = value; }
    void unhandled_exception () {}
  };
  std::coroutine_handle<promise_type> handle;
  void *run () { handle.resume (); return handle.promise ().block; }
};
"""

MAIN = """
static const struct Case { bool cold; int size; int path[%d]; } cases[] = {
%s}, *current;
void *check (void *block)
{ expect_block (block, current->size, current->cold ? COLD_BLOCK : BUSY_BLOCK, current - cases); return block; }
void *storage () { alignas (16) static char pool[1 << 24]; static size_t used; return pool + (used += 512); }
const char *text (size_t size)
{ static char letters[1 << 16]; memset (letters, 'x', size); letters[size - 1] = 0; return letters; }
int main () { for (const Case &each : cases) { current = &each; check (f0 (each.path)); } }
"""


class Function:
    def __init__(self, number, kind, file):
        self.number, self.kind = number, kind
        self.file = None if kind in HEADER_KINDS else file
        self.local_number = 0
        self.statements = []
        self.choices = []  # (callee or None, how often it is called)

    def format(self, template, **more):
        return template.format(k=self.number, n=self.local_number, **more)

    def call(self, rng):
        """Return a call of this function; some are such that GCC devirtualises them."""
        if self.kind in ("virtual", "thunk") and rng.random() < 0.4:
            return f"through_maker (&object{self.number}, p + 1)"
        if self.kind == "pointer" and rng.random() < 0.4:
            return f"through_pointer (f{self.number}, p + 1)"
        return self.format(KINDS[self.kind][1], p="p + 1")

    def definition(self):
        body = "\n" + "".join(f"  {line}\n" for line in self.statements) + "  abort ();\n"
        if self.kind == "coroutine":
            body = body.replace("return ", "co_return ")
        return self.format(KINDS[self.kind][0], body=body) + "\n"


def add_statement(rng, function, functions):
    """Give FUNCTION one more way to go, or two that share a place."""
    callees = [f for f in functions[1:]
               if (f.kind != "static" or f.file == function.file)
               and not (f.kind == function.kind == "always_inline")
               and (f.number > function.number or rng.random() < 0.3)]
    choice = len(function.choices)
    allocates = not callees or rng.random() < 0.25
    callee = None if allocates else rng.choice(callees)
    call = rng.choice(ALLOCATIONS).replace("N", "(size_t) p[1]") if allocates else callee.call(rng)
    makers = [f for f in callees if f.kind in ("virtual", "thunk")]
    shape = rng.choice(["tail", "tail", "kept", "branches", "macro", "loop", "two targets"])
    ways = [(callee, 1)]
    pair = f"if (*p == {choice} || *p == {choice + 1})"
    if shape == "kept":
        line = f"if (*p == {choice}) {{ void *block = {call}; opaque (0); return block; }}"
    elif shape == "branches":
        line = f"{pair} {{ if (opaque (*p) == {choice}) return {call};\n    else return {call}; }}"
        ways *= 2
    elif shape == "macro":
        line = f"{pair} return EITHER (opaque (*p) == {choice}, {call}, {call});"
        ways *= 2
    elif shape == "loop":
        line = (f"if (*p == {choice}) {{ void *blocks[2];\n#pragma GCC unroll 2\n"
                f"    for (int i = 0; i < 2; i++) blocks[i] = {call};\n"
                "    check (blocks[0]); return blocks[1]; }")
        ways = [(callee, 2)]
    elif shape == "two targets" and len(makers) > 1:
        first, second = rng.sample(makers, 2)
        line = f"{pair} return (*p == {choice} ? maker{first.number} : maker{second.number})->make (p + 1);"
        ways = [(first, 1), (second, 1)]
    else:
        line = f"if (*p == {choice}) return {call};"
    function.statements.append(line)
    function.choices += ways


def make_functions(rng, kinds):
    functions = [Function(0, "noinline", 0)]
    functions += [Function(k, rng.choice(kinds), rng.randrange(FILES)) for k in range(1, rng.randint(10, 24))]
    for file in range(FILES):
        # Every file numbers its static functions from 0, so their names clash.
        for number, function in enumerate(f for f in functions if f.kind == "static" and f.file == file):
            function.local_number = number
    for function in functions:
        for _ in range(rng.randint(4, 6) if function.number == 0 else rng.randint(1, 3)):
            add_statement(rng, function, functions)
    return functions


def make_cases(rng, functions):
    """Return {path: (cold, blocks)} for random walks that end in an allocation."""
    cases, temperatures = {}, {}
    for _ in range(rng.randint(40, 160)):
        function, path, blocks, own_part = functions[0], (), 1, (0,)
        while function and len(path) < LONGEST_PATH:
            if function.kind in FOREIGN_KINDS:
                own_part = (function.number,)
            choice = rng.randrange(len(function.choices))
            function, calls = function.choices[choice]
            path, own_part, blocks = path + (choice,), own_part + (choice,), blocks * calls
        if not function:
            cases[path] = (temperatures.setdefault(own_part, rng.random() < 0.5), blocks)
    return cases


def main():
    rng = random.Random(int(sys.argv[1]))
    directory = pathlib.Path(sys.argv[2])
    modern = rng.random() < 0.5
    cases = {}
    while len({cold for cold, _ in cases.values()}) < 2:
        functions = make_functions(rng, [kind for kind in KINDS if modern or kind != "coroutine"])
        cases = make_cases(rng, functions)

    header = PRELUDE + (COROUTINES if modern else "")
    header += "".join(f.format(DECLARATIONS.get(f.kind, "void *f{k} (Path);")) + "\n" for f in functions)
    header += "".join(f.definition() for f in functions if f.file is None)
    (directory / "program.h").write_text(header)

    rows, cold_bytes = "", 0
    for index, (path, (cold, blocks)) in enumerate(cases.items()):
        size = 1024 + 128 * index
        rows += f"  {{ {str(cold).lower()}, {size}, {{ {', '.join(map(str, path))}, {size} }} }},\n"
        cold_bytes += size * blocks * cold
    for file in range(FILES):
        own = [f for f in functions if f.file == file]
        source = '#include "program.h"\n'
        source += "".join(f.format("static void *local{n} (Path);\n") for f in own if f.kind == "static")
        source += "".join(f.definition() for f in own)
        (directory / f"part{file}.cc").write_text(source + (MAIN % (LONGEST_PATH + 1, rows) if file == 0 else ""))
    print(f"{{-std=c++{20 if modern else 17} -fopenmp -pthread}}", cold_bytes, sum(b for _, b in cases.values()))


if __name__ == "__main__":
    main()
