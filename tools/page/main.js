/* SPDX-License-Identifier: GPL-3.0-or-later */
// Draw the page, and wire up its controls.

// Draw all that depends on the state.
function drawPage() {
  for (const key of ["search", "only", "measure"]) if (byId(key).value !== state[key]) byId(key).value = state[key];
  byId("fold").checked = state.fold === "on";
  byId("measure").disabled = Boolean(chosenOutcome());
  flame.findFocus();
  byId("unzoom").hidden = !flame.focus.parent;

  const filtered = filterContexts();
  const chosen = flame.underFocus(filtered);
  drawTotals(chosen);
  flame.measure(filtered);
  flame.draw();
  plot.draw(chosen);
  table.draw(chosen);
}

function drawFromUrl() {
  readState();
  drawPage();
}

drawSummary();
table.build();
drawFromUrl();

byId("search").oninput = (event) => changeState({ search: event.target.value }, state.search !== "");
byId("only").onchange = byId("measure").onchange = (event) => changeState({ [event.target.id]: event.target.value });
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
};
