// Uses a report as a person would.  A test's script calls these functions inside drive, and each
// line that it says ends up in the page, or in Firefox on standard output.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const texts = (selector) => all(selector).map((each) => each.textContent.trim()).join(" | ");
const boxes = () => all("#flame button:not(.above)").map((box) => box.title).join(" | ");
const find = (selector, text) => all(selector).find((each) => (each.title || each.textContent).includes(text));
const click = (selector, text) => find(selector, text).click();
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const next = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));

// Give the control ID the VALUE.
function enter(id, value) {
  one(`#${id}`).value = value;
  for (const event of ["input", "change"]) one(`#${id}`).dispatchEvent(new Event(event));
}

// Return how many pixels of the plot have a colour, as its grey axes and dots do not.
function colouredPixels() {
  const { width, height } = one("#plot");
  const copy = new OffscreenCanvas(width, height).getContext("2d");
  copy.drawImage(one("#plot"), 0, 0);
  const pixels = copy.getImageData(0, 0, width, height).data;
  return pixels.filter((red, i) => i % 4 === 0 && pixels[i + 3] > 100 && Math.abs(red - pixels[i + 2]) > 60).length;
}

async function drive(script) {
  const lines = [];
  addEventListener("error", (event) => lines.push(`error: ${event.message}`));
  try {
    await script((label, value) => lines.push(`${label}: ${value}`));
    lines.push("done");
  } catch (error) {
    lines.push(`error: ${error}`);
  }
  const text = `\n${lines.join("\n")}\n`;
  document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent: text }));
  if (window.dump) {
    window.dump(`<pre>${text}</pre>`);
    window.close();
  }
}
