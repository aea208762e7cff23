/* SPDX-License-Identifier: GPL-3.0-or-later */
// The table of contexts.

// Return a cell with the VALUE of FIELD in FORMAT, or with a dash if the profile lacks that field.
function numberCell(field, value, format) {
  const cell = element("td", field, isMissing(field) ? "\u2013" : format(value));
  if (isMissing(field)) cell.title = "The profile does not have this counter.";
  return cell;
}

const table = {
  PAGE: 50,
  // The third column shows the size that is chosen.
  SIZE_NAMES: { right: "Hinted", missed: "Missed", wrong: "Hinted", used: "Hinted", unused: "Idle", peak: "At peak", leaked: "Leaked", held: "Held" },
  COLUMNS: [
    { field: "live", name: "Live", format: formatBytes },
    { field: "idle", name: "Idle", format: formatBytes },
    { field: "bytes", name: "Allocated", format: formatBytes },
    { field: "allocations", name: "Allocations", format: formatCount },
    { field: "accesses", name: "Accesses", format: formatCount },
    { field: "seconds", name: "Lifetime", format: formatSeconds },
    { field: "density", name: "Density", unit: `accesses per byte and ${data.threshold ? "second" : "run"}`, format: formatDecimal },
  ],

  // Return the field of a context that the column FIELD shows.
  shownField: (field) => (field === "bytes" && sizeField() !== "live" ? sizeField() : field),

  sortField() {
    return this.COLUMNS.some(({ field }) => field === state.sort) ? state.sort : sizeField() === "live" ? "live" : "bytes";
  },

  build() {
    byId("columns").append(element("th", "", "Heap"));
    for (const column of this.COLUMNS) {
      column.button = element("button", "");
      column.button.onclick = () => {
        const reverse = this.sortField() === column.field && state.order === "descending";
        changeState({ sort: column.field, order: reverse ? "ascending" : "descending" });
      };
      byId("columns").append(element("th", column.field, column.button, element("small", "", column.unit ?? "")));
    }
    byId("columns").append(element("th", "text", "Stack, innermost first, and the reason for its heap"));
  },

  draw(chosen) {
    const sorted = this.sortField();
    const key = this.shownField(sorted);
    const sign = state.order === "descending" ? -1 : 1;
    this.chosen = [...chosen].sort((a, b) => sign * (a[key] - b[key]));
    for (const { field, name, button } of this.COLUMNS) {
      button.textContent = this.shownField(field) === field ? name : this.SIZE_NAMES[sizeField()];
      button.parentNode.setAttribute("aria-sort", field !== sorted ? "none" : sign < 0 ? "descending" : "ascending");
    }
    byId("rows").replaceChildren();
    byId("none").hidden = chosen.length > 0;
    this.showMore();
  },

  stackCell(context) {
    const brief = briefStacks(context).flatMap((stack, i) => [" ", element(
      "span", "frame", i ? "\u2190\u00a0" : "",
      ...(stack === null ? ["\u2026"] : [shortName(frameOf(stack)), element("span", "faint", ` ${shortLocation(frameOf(stack))}`)]))]);
    const details = element("details", "", element("summary", "", ...brief));
    details.addEventListener("toggle", () => {
      const list = element("ol");
      for (const frame of shownStacks(context).map(frameOf))
        list.append(element("li", "", functions[frame.function].fullName, element("span", "faint", ` ${locationOf(frame)}`)));
      details.append(list);
    }, { once: true });
    return element("td", "text", details, element("p", "reason", data.reasons[context.reason]));
  },

  showMore() {
    const shown = byId("rows").children.length;
    for (const context of this.chosen.slice(shown, shown + this.PAGE)) {
      const cells = this.COLUMNS.map(({ field, format }) => numberCell(field, context[this.shownField(field)], format));
      byId("rows").append(element("tr", "", element("td", "", heapBadge(heaps[context.heap])), ...cells, this.stackCell(context)));
    }
    byId("more").hidden = shown + this.PAGE >= this.chosen.length;
  },
};
