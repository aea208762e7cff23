/* SPDX-License-Identifier: GPL-3.0-or-later */
// Format numbers, names and stacks as text.

// Return a new element with TAG, CLASSNAME and CHILDREN, which may be strings.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const heapBadge = (heap) => element("span", `badge ${heap.kind}`, heap.name);

const integers = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
// A "B" for billions would read as bytes.
const formatLarge = (value) => compact.format(value).replace("B", "G");
const formatCount = (count) => (count < 1e6 ? integers.format(count) : formatLarge(count));
const formatDecimal = (value) => (value < 1000 ? String(Number(value.toPrecision(3))) : formatLarge(value));
const formatShare = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;

// Lifetimes are recorded in whole milliseconds.
const formatSeconds = (seconds) =>
  (seconds < 0.001 ? "< 1 ms" : seconds < 0.9995 ? `${formatDecimal(1000 * seconds)} ms` : `${formatDecimal(seconds)} s`);

// This agrees with format_bytes in tools/support/units.c.
function formatBytes(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];
  let power = 0;
  for (; bytes >= 999.95 && power < units.length - 1; power++) bytes /= 1000;
  return `${power ? (Math.round(10 * bytes) / 10).toFixed(1) : bytes} ${units[power]}`;
}

// Return whether the innermost frame of STACK is hidden.  Of consecutive frames in the
// standard library, only the outermost is shown.
function isFolded(stack) {
  return state.fold === "on" && frameOf(stack).standard && callerOf(stack) >= 0 && frameOf(callerOf(stack)).standard;
}

// Return the stack of CONTEXT and those of its callers, except the folded ones.
function shownStacks(context) {
  const shown = [];
  for (let stack = context.stack; stack >= 0; stack = callerOf(stack)) if (!isFolded(stack)) shown.push(stack);
  return shown;
}

const withoutBrackets = (name) => name.replaceAll("<>", "");
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const locationOf = (frame) => (frame.line ? `${data.files[frame.file]}:${frame.line}` : "");
const shortLocation = (frame) => baseName(locationOf(frame));

// Namespaces would fill a narrow box, so only the last two parts of the name of FRAME's function stay.
function shortName(frame) {
  const name = withoutBrackets(functions[frame.function].name);
  const starts = [0, 0];
  for (let i = 0, depth = 0; i < name.length; i++) {
    // An operator's name may have brackets and scopes of its own, and is the last part.
    if (!depth && i === starts.at(-1) && /^operator\b(?!\(\).*::)/.test(name.slice(i))) break;
    depth += "<({[".includes(name[i]) - ">)}]".includes(name[i]);
    if (!depth && name.startsWith("::", i)) starts.push(i + "::".length);
  }
  return name.slice(starts.at(-2));
}

// Return the stacks that identify CONTEXT, with null wherever frames are left out.
function briefStacks(context) {
  const kept = new Set(context.keyStacks);
  const marked = shownStacks(context).map((stack) => (kept.has(stack) ? stack : null));
  return marked.filter((stack, i) => stack !== null || marked[i - 1] !== null);
}

const describeStack = (stack) => (stack === null ? "\u2026" : `${shortName(frameOf(stack))} ${shortLocation(frameOf(stack))}`);

// Show the FIGURES of something and then its NAME in the paragraph ID.
function showDetail(id, figures, name) {
  byId(id).replaceChildren(element("strong", "", figures), element("span", "", name));
}
