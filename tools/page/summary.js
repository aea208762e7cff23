/* SPDX-License-Identifier: GPL-3.0-or-later */
// The forecast, the results of the audit, and the totals of each heap.

// Fill the list ID with PARAGRAPHS, a flat list of labels and texts.
function drawParagraphs(id, paragraphs) {
  for (const { label, text } of records(paragraphs, ["label", "text"]))
    byId(id).append(element("dt", "", label), element("dd", "", text));
}

// Draw what is about the whole profile.
function drawSummary() {
  document.title = `${data.title}: heap profile`;
  byId("title").textContent = data.title;
  for (const { name, bytes } of records(data.figures, ["name", "bytes"]))
    byId("figures").append(element("div", "", element("dt", "", name), element("dd", "", formatBytes(bytes))));
  drawParagraphs("forecast", data.forecast);

  byId("waiting").hidden = !data.waiting.length;
  for (const { percent, place, outcome } of records(data.waiting, ["percent", "place", "outcome"]))
    byId("lines").append(element("tr", "", element("td", "", `${percent.toFixed(1)}%`), element("td", "text", place, element("p", "reason", outcome))));
  byId("audit").hidden = !data.audited;
  drawParagraphs("advice", data.advice);
  for (const { key, name } of HINT_OUTCOMES) {
    const bytes = sum(contexts, key);
    const button = element("button", "", element("small", "", name), element("strong", "", formatBytes(bytes)));
    button.disabled = !bytes;
    // The card counts the whole profile, so its list must too.
    button.onclick = () => {
      changeState({ only: key, search: "", zoom: "", sort: "", order: "descending" });
      byId("contexts").scrollIntoView();
    };
    byId("outcomes").append(button);
  }

  const heapNames = heaps.map(({ name }) => name).sort(new Intl.Collator("en", { numeric: true }).compare);
  byId("only").append(new Option("All heaps", ""), ...heapNames.map((name) => new Option(name, name)),
                      ...(data.audited ? HINT_OUTCOMES : []).map(({ key, name }) => new Option(name, key)));
  byId("measure").append(...MEASURES.filter(({ key }) => key === "bytes" || !isMissing(key)).map(({ key, name }) => new Option(name, key)));
}

// Draw the totals of the CHOSEN contexts.
function drawTotals(chosen) {
  byId("count").textContent = `${formatCount(chosen.length)} of ${formatCount(contexts.length)} context${contexts.length === 1 ? "" : "s"}`
    + (isMissing(sizeField()) ? "" : `, ${formatBytes(sum(chosen, sizeField()))} ${sizeName()}`);
  const members = heaps.map((heap) => ({ heap, list: [], size: 0 }));
  for (const context of chosen) {
    members[context.heap].list.push(context);
    members[context.heap].size += context[sizeField()];
  }
  const ranked = members.filter(({ list }) => list.length).sort((a, b) => b.size - a.size);
  byId("heaps").replaceChildren(...ranked.map(({ heap, list }) => {
    const cell = (field, format) => numberCell(field, sum(list, field), format);
    return element(
      "tr", "", element("td", "", heapBadge(heap)), cell("live", formatBytes), cell("idle", formatBytes), cell("bytes", formatBytes),
      numberCell("contexts", list.length, formatCount), cell("accesses", formatCount), element("td", "text", heap.purpose));
  }));
}
