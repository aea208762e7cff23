#!/usr/bin/env python3
"""Edit generated sources at random, without changing what they do.

Usage: edit.py SEED FILE...

Adds comments, blank lines and unrelated calls, changes the indentation, and breaks
and joins lines.
"""
import pathlib
import random
import re
import sys

UNRELATED = ["opaque (0);", "opaque (77);", 'getenv ("EDITED");', "free (malloc (opaque (5)));",
             "delete[] new char[opaque (6)];"]


def edit(rng, text):
    lines = []
    for line in text.splitlines():
        if not line.startswith("#") and not (lines and lines[-1].startswith("#pragma")):
            if rng.random() < 0.3:
                lines += rng.choices(["", "// A comment.", "/* Another\n   one.  */"], k=rng.randint(1, 3))
            if line.startswith("  if (*p") and rng.random() < 0.4:
                lines.append("  " + rng.choice(UNRELATED))
            if rng.random() < 0.2:
                line = re.sub(r"\) return ", ")\n    return ", line)
            if rng.random() < 0.5:
                line = " " * rng.randrange(9) + line.lstrip()
            if line.lstrip().startswith("else") and lines[-1].endswith(";") and rng.random() < 0.5:
                line = lines.pop() + line
        lines.append(line)
    return "\n".join(lines) + "\n"


def main():
    rng = random.Random(int(sys.argv[1]))
    for path in map(pathlib.Path, sys.argv[2:]):
        path.write_text(edit(rng, path.read_text()))


if __name__ == "__main__":
    main()
