"""Parse the modules that the arguments name, and list the functions that none of them uses."""
import ast
import collections
import sys

trees = {}
for path in sys.argv[1:]:
    with open(path, "rb") as stream:
        trees[path] = ast.parse(stream.read())

uses: collections.Counter[str] = collections.Counter()
for tree in trees.values():
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            uses[node.id] += 1
        elif isinstance(node, ast.Attribute):
            uses[node.attr] += 1

for path, tree in trees.items():
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and not uses[node.name]:
            print(f"{path}:{node.lineno}: {node.name}")
