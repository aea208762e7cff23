/* SPDX-License-Identifier: GPL-3.0-or-later */
// The profile that tools/cmd/report.c has put into the page.  The scripts here are joined into
// one, in the order of tools/local.am.
//
// Names and paths are untrusted, so they reach the page only as text nodes.  To stay fast
// with many contexts, the scripts create elements only for what is visible.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const TYPES = ["notcold", "cold", "hot"];
const HINT_OUTCOMES = [
  { key: "right", name: "Cold and hinted cold" },
  { key: "missed", name: "Cold but missed" },
  { key: "wrong", name: "Hinted cold but not cold" },
];
const COLD_RGB = [125, 184, 240];
const MIXED_RGB = [230, 226, 220];
const NOTCOLD_RGB = [245, 163, 92];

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

const frames = records(data.frames, ["function", "file", "line", "standard"]);
const contexts = records(data.contexts, ["stack", "type", "bytes", "allocations", "accesses", "seconds",
                                         "lifetime", "density", "right", "missed", "wrong"]);
const stackCount = data.stacks.length / 2;
const frameOf = (stack) => frames[data.stacks[2 * stack]];
const callerOf = (stack) => data.stacks[2 * stack + 1];
const isCold = (context) => TYPES[context.type] === "cold";
const sum = (list, field) => list.reduce((total, context) => total + context[field], 0);

// Return an array with EXTEND(the caller's result, stack) for each stack.  An outermost frame
// gets FIRST as its caller's result.  Results must be integers, and not negative.
function foldStacks(first, extend) {
  const results = new Int32Array(stackCount).fill(-1);
  const pending = [];
  for (let start = 0; start < stackCount; start++) {
    let stack = start;
    for (; stack >= 0 && results[stack] < 0; stack = callerOf(stack)) pending.push(stack);
    let result = stack < 0 ? first : results[stack];
    while (pending.length) {
      stack = pending.pop();
      result = results[stack] = extend(result, stack);
    }
  }
  return results;
}
