// Uses the report as a person would, and writes what it then shows into the page.
"use strict";
{
  const lines = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const column = (index) => all("#rows tr").map((row) => row.children[index].textContent).join(" | ");
  const boxes = () => all("#flame button:not(.above)").map((box) => box.title).join(" | ");
  const click = (selector, text) => all(selector).find((each) => (each.title || each.textContent).startsWith(text)).click();
  const search = (text) => {
    document.getElementById("search").value = text;
    document.getElementById("search").dispatchEvent(new Event("input"));
  };
  const [zoomed, sought] = location.hash.slice(1).split(",").map(decodeURIComponent);

  lines.push(`boxes: ${boxes()}`, `bytes: ${column(1)}`);
  lines.push(`audit: ${all("#audit:not([hidden]) button").map((card) => card.textContent).join(" | ")}`);
  click("th button", "Bytes");
  lines.push(`rising: ${column(1)}`);
  click("th button", "Accesses");
  lines.push(`busiest: ${column(1)}`);
  search(sought);
  lines.push(`found: ${column(1)}`);
  search("");
  click("#flame button", zoomed);
  lines.push(`zoomed boxes: ${boxes()}`, `zoomed bytes: ${column(1)}`);
  click("#unzoom", "");
  lines.push(`unzoomed: ${boxes()}`);

  const canvas = document.getElementById("plot");
  const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  lines.push(`plot colours: ${new Set(pixels).size}`, `injected elements: ${all("img, b").length}`,
             `elements: ${all("*").length}`);
  document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent: `\n${lines.join("\n")}\n` }));
}
