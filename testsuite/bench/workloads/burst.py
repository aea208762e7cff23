"""Parse the modules that the arguments name, keep the names and lines of their functions, and drop the trees."""
import ast
import gc
import os
import sys

trees = []
for path in sys.argv[1:]:
    with open(path, "rb") as stream:
        trees.append(ast.parse(stream.read()))
functions = [(node.name, node.lineno) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
del trees
gc.collect()
os._exit(not functions)
