/* SPDX-License-Identifier: GPL-3.0-or-later */
// The profile that tools/page/page-data.c has put into the page.  The scripts here are joined into
// one, in the order of tools/local.am.
//
// Names and paths are untrusted, so they reach the page only as text nodes.  To stay fast
// with many contexts, the scripts create elements only for what is visible.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Each has a colour in the style sheet.
const HEAP_KINDS = ["cold", "idle", "pool", "default"];
const HINT_OUTCOMES = [
  { key: "right", name: "Cold and hinted cold" },
  { key: "missed", name: "Cold but missed" },
  { key: "wrong", name: "Hinted cold but not cold" },
  { key: "used", name: "Hinted mostly idle but in use" },
  { key: "unused", name: "Idle in groups that are not cold" },
];

// Return the flat LIST as records with FIELDS.
function records(list, fields) {
  const all = [];
  for (let i = 0; i < list.length; i += fields.length) {
    const record = {};
    fields.forEach((field, j) => { record[field] = list[i + j]; });
    all.push(record);
  }
  return all;
}

const functions = records(data.functions, ["name", "briefName", "fullName", "symbol"]);
const frames = records(data.frames, ["function", "file", "line", "standard"]);
const heaps = records(data.heaps, ["name", "kind", "purpose"]);
const contexts = records(data.contexts, ["stack", "keyStacks", "heap", "reason", "bytes", "live", "idle", "allocations",
                                         "accesses", "seconds", "lifetime", "density", "right", "missed", "wrong",
                                         "used", "unused", "peak", "leaked", "temporary", "site", "index"]);
// The timeline.  A point says how an interval changes the live bytes of a context.
const intervals = records(data.intervals, ["index", "unused", "logical", "ms"]);
const points = records(data.points, ["interval", "context", "change", "accesses"]);
const contextByIndex = new Map(contexts.map((context) => [context.index, context]));
const MEASURES = [
  { key: "live", name: "Live bytes", unit: "live" },
  { key: "bytes", name: "Allocated bytes", unit: "allocated" },
  { key: "peak", name: "Bytes at the peak", unit: "at the peak" },
  { key: "leaked", name: "Leaked bytes", unit: "leaked" },
  { key: "held", name: "Bytes at the moment", unit: "at the chosen moment" },
];
const stackCount = data.stacks.length / 2;
const frameOf = (stack) => frames[data.stacks[2 * stack]];
const callerOf = (stack) => data.stacks[2 * stack + 1];
const kindOf = (context) => heaps[context.heap].kind;
const isMissing = (field) => data.missing[field === "held" ? "peak" : field];
const sum = (list, field) => list.reduce((total, each) => total + each[field], 0);

// The stacks form a tree.  Its root, -1, is the caller of the outermost frames.
const firstCallee = new Int32Array(stackCount + 1).fill(-1);
const nextCallee = new Int32Array(stackCount);
for (let stack = 0; stack < stackCount; stack++) {
  nextCallee[stack] = firstCallee[callerOf(stack) + 1];
  firstCallee[callerOf(stack) + 1] = stack;
}

function forEachCallee(stack, visit) {
  for (let callee = firstCallee[stack + 1]; callee >= 0; callee = nextCallee[callee]) visit(callee);
}

// All stacks, each after its caller.
const callersFirst = new Int32Array(stackCount);
for (let i = -1, count = 0; i < count; i++)
  forEachCallee(i < 0 ? -1 : callersFirst[i], (callee) => { callersFirst[count++] = callee; });

// Return for each stack whether it or one of its callers passes TEST.
function stacksThrough(test) {
  const found = new Uint8Array(stackCount);
  for (const stack of callersFirst) found[stack] = (callerOf(stack) >= 0 && found[callerOf(stack)]) || test(stack);
  return found;
}
