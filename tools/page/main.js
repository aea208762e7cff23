/* SPDX-License-Identifier: GPL-3.0-or-later */
// Draw the page, and wire up its controls.

drawSummary();
table.build();
flame.build();
plot.draw();

byId("fold").onchange = () => flame.build();
byId("unzoom").onclick = () => flame.zoom(flame.nodes[0]);
byId("search").oninput = byId("kind").onchange = () => table.update();
byId("more").onclick = () => table.showMore();
byId("plot").onmousemove = (event) => plot.describe(event);
window.onresize = () => {
  flame.draw();
  plot.draw();
};
