"""Keep records by name, and answer requests for them on standard input."""
import json
import sys

records: dict[str, dict[str, str]] = {}
for line in sys.stdin:
    verb, _, argument = line.rstrip().partition(" ")
    if verb == "store":
        record = json.loads(argument)
        records[record["Package"]] = record
    elif verb == "get":
        print(json.dumps(records[argument]))
    else:
        print("PONG", flush=True)
