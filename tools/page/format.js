/* SPDX-License-Identifier: GPL-3.0-or-later */
// Format numbers, names and stacks as text.

// Return a new element with TAG, CLASSNAME and CHILDREN, which may be strings.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const integers = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
// A "B" for billions would read as bytes.
const formatLarge = (value) => compact.format(value).replace("B", "G");
const formatCount = (count) => (count < 1e6 ? integers.format(count) : formatLarge(count));
const formatShare = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
const formatSeconds = (seconds) => `${seconds.toFixed(seconds < 10 ? 3 : 0)} s`;

function formatBytes(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
}

// Return whether the innermost frame of STACK is hidden.  Of consecutive frames in the
// standard library, only the outermost is shown.
function isFolded(stack) {
  return frameOf(stack).standard && callerOf(stack) >= 0 && frameOf(callerOf(stack)).standard && byId("fold").checked;
}

// Return up to LIMIT of the frames of CONTEXT that are shown, innermost first.
function shownFrames(context, limit) {
  const shown = [];
  for (let stack = context.stack; stack >= 0 && shown.length < limit; stack = callerOf(stack))
    if (!isFolded(stack)) shown.push(frameOf(stack));
  return shown;
}

// Namespaces would fill a narrow box, so only the last two parts of NAME stay.
const shortName = (name) => name.replaceAll("<>", "").split("::").slice(-2).join("::");
const locationOf = (frame) => (frame.line ? `${data.files[frame.file]}:${frame.line}` : "");
const briefStack = (context) => shownFrames(context, 8).map((frame) => shortName(data.functions[frame.function])).join(" \u2190 ");
