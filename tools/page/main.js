/* SPDX-License-Identifier: GPL-3.0-or-later */
// Draw the page, and wire up its controls.

// Draw all that depends on the state.
function drawPage() {
  for (const key of ["search", "only", "measure", "clock"]) if (byId(key).value !== state[key]) byId(key).value = state[key];
  byId("fold").checked = state.fold === "on";
  byId("measure").disabled = Boolean(chosenOutcome());
  flame.findFocus();
  byId("unzoom").hidden = !flame.focus.parent;

  timeline.findHolders();
  const filtered = filterContexts();
  const chosen = flame.underFocus(filtered);
  drawTotals(chosen);
  flame.measure(filtered);
  flame.draw();
  plot.draw(chosen);
  timeline.draw(chosen);
  table.draw(chosen);
  byId("none").textContent = chosen.length ? "" : explainEmptyList(filtered.length);
}

// Likewise, but keep what the reader is looking at where it is, while the parts above it change.
function drawPageInPlace() {
  const visible = [...document.querySelectorAll("section")].filter((each) => each.getBoundingClientRect().bottom > byId("controls").offsetHeight);
  const anchor = visible.find((each) => each.contains(document.activeElement) || each.matches(":hover")) ?? visible[0];
  const top = anchor?.getBoundingClientRect().top;
  document.body.style.minHeight = `${scrollY + innerHeight}px`;
  drawPage();
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

function drawFromUrl() {
  readState();
  drawPage();
}

drawSummary();
timeline.build();
drawTypes();
table.build();
drawFromUrl();

byId("search").oninput = (event) => {
  changeState({ search: event.target.value }, state.search !== "");
  // What is searched for may be outside the zoom.
  if (state.zoom && !table.chosen.length && filterContexts().length) changeState({ zoom: "" }, true);
};
byId("only").onchange = byId("clock").onchange = byId("measure").onchange = (event) => changeState({ [event.target.id]: event.target.value });
byId("fold").onchange = (event) => changeState({ fold: event.target.checked ? "on" : "off" });
byId("unzoom").onclick = () => flame.zoom("");
byId("more").onclick = () => table.showMore();
byId("plot").onpointermove = byId("plot").onpointerdown = (event) => plot.describe(event);
document.onkeydown = (event) => {
  // In the search box, Escape first clears the text.
  if (event.key === "Escape" && state.zoom && !(event.target === byId("search") && state.search)) flame.zoom("");
};
window.onpopstate = drawFromUrl;
window.onresize = matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  flame.draw();
  plot.draw(table.chosen);
  timeline.draw(table.chosen);
};
