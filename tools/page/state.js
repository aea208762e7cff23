/* SPDX-License-Identifier: GPL-3.0-or-later */
// What the reader has chosen to see.  It is kept in the URL, so that Reload, Back and links work.

const DEFAULT_MEASURE = sum(contexts, "live") ? "live" : "bytes";
const DEFAULT_STATE = { search: "", only: "", measure: DEFAULT_MEASURE, zoom: "", sort: "", order: "descending", fold: "on",
                        moment: "", clock: "logical" };
const state = {};

function readState() {
  const saved = new URLSearchParams(location.hash.slice(1));
  for (const key in DEFAULT_STATE) state[key] = saved.get(key) ?? DEFAULT_STATE[key];
  // The link may be to the report of another profile.
  for (const key of ["only", "measure", "clock"])
    if (![...byId(key).options].some((option) => option.value === state[key])) state[key] = DEFAULT_STATE[key];
}

// Make the CHANGES and draw the page.  Back undoes them, unless they AMEND the last ones.
function changeState(changes, amend = false) {
  Object.assign(state, changes);
  const saved = new URLSearchParams(Object.entries(state).filter(([key, value]) => value !== DEFAULT_STATE[key]));
  history[amend ? "replaceState" : "pushState"](null, "", `#${saved}`);
    drawPageInPlace();
}

const chosenOutcome = () => HINT_OUTCOMES.find(({ key }) => key === state.only);

// Return the field that gives a context its size.  Only some of a context's bytes may have an outcome.
const sizeField = () => chosenOutcome()?.key ?? state.measure;
const sizeName = () => chosenOutcome()?.name.toLowerCase() ?? MEASURES.find(({ key }) => key === state.measure).unit;

// Return for each stack whether it matches TEXT.  Functions match as in "memprof show --function".
// A file matches only by its whole base name, so that the name of a directory finds nothing.
function searchStacks(text, ignoreCase = false) {
  const named = functions.map(({ briefName, fullName, symbol }) =>
    [briefName, withoutBrackets(briefName), fullName, symbol].some((name) => (ignoreCase ? name.toLowerCase() : name).includes(text)));
  const inFile = data.files.map((file) => text.includes(".") && baseName(file) === text);
  const matches = frames.map((frame) =>
    named[frame.function] || inFile[frame.file] || (text.includes(":") && shortLocation(frame) === text));
  return stacksThrough((stack) => matches[data.stacks[2 * stack]]);
}

// Return the contexts that pass the search and the filter.
function filterContexts() {
  const text = state.search.trim();
  const found = text && searchStacks(text);
  const outcome = chosenOutcome();
  return contexts.filter((context) => (!found || found[context.stack])
    && (!state.only || (outcome ? context[outcome.key] > 0 : heaps[context.heap].name === state.only)));
}

// Return why no context is listed, when so many have passed the search and the filter.
function explainEmptyList(filtered) {
  const text = state.search.trim();
  if (filtered) return `No context under the zoomed box matches, but ${formatCount(filtered)} outside it. Zoom out to see them.`;
  if (!text) return "No context matches.";
  const anyMatch = (found) => contexts.some((context) => found[context.stack]);
  if (anyMatch(searchStacks(text))) return "No context matches both the search and the filter.";
  return `No context matches.${anyMatch(searchStacks(text.toLowerCase(), true)) ? " Upper and lower case differ in a search." : ""}`;
}
