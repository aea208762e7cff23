/* SPDX-License-Identifier: GPL-3.0-or-later */
// The table of contexts.

const table = {
  PAGE: 50,
  COLUMNS: [
    { field: "type", name: "Type", format: (type) => element("span", `type ${TYPES[type]}`, TYPES[type]) },
    { field: "bytes", name: "Bytes", format: formatBytes },
    { field: "allocations", name: "Allocations", format: formatCount },
    { field: "accesses", name: "Accesses", format: formatCount },
    { field: "seconds", name: "Lifetime", format: formatSeconds },
    { field: "density", name: "Density", format: (value) => (value < 1000 ? String(Number(value.toPrecision(3))) : formatLarge(value)) },
  ],
  field: "bytes",
  descending: true,

  build() {
    for (const column of this.COLUMNS) {
      const button = element("button", "", column.name);
      button.onclick = () => {
        this.descending = this.field !== column.field || !this.descending;
        this.field = column.field;
        this.update();
      };
      byId("columns").append(column.heading = element("th", "", button));
    }
    byId("columns").append(element("th", "", "Stack, innermost first"));
    const types = TYPES.filter((name, type) => type < 2 || contexts.some((context) => context.type === type));
    byId("kind").append(new Option("All types", ""), ...types.map((name) => new Option(name, name)),
                        ...(data.audited ? HINT_OUTCOMES : []).map(({ key, name }) => new Option(name, key)));
  },

  // Return a predicate for the contexts that match the search text.
  searchTest() {
    const wanted = byId("search").value.trim().toLowerCase();
    if (!wanted) return () => true;
    const matches = frames.map((frame) => `${data.functions[frame.function]} ${locationOf(frame)}`.toLowerCase().includes(wanted));
    const found = foldStacks(0, (outer, stack) => Number(outer || matches[data.stacks[2 * stack]]));
    return (context) => found[context.stack];
  },

  update() {
    const kind = byId("kind").value;
    const isFound = this.searchTest();
    const sign = this.descending ? -1 : 1;
    this.chosen = contexts
      .filter((context) => flame.inFocus[flame.nodeOfStack[context.stack]] && isFound(context)
                           && (!kind || TYPES[context.type] === kind || context[kind] > 0))
      .sort((a, b) => sign * (a[this.field] - b[this.field]));
    for (const { field, heading } of this.COLUMNS)
      heading.setAttribute("aria-sort", field !== this.field ? "none" : this.descending ? "descending" : "ascending");
    byId("count").textContent = `${formatCount(this.chosen.length)} of ${formatCount(contexts.length)}, `
      + formatBytes(sum(this.chosen, "bytes")) + (flame.focus.parent ? ", under the zoomed function" : "");
    byId("rows").replaceChildren();
    this.showMore();
  },

  stackCell(context) {
    const details = element("details", "", element("summary", "", briefStack(context)));
    details.addEventListener("toggle", () => {
      const list = element("ol");
      for (const frame of shownFrames(context, Infinity))
        list.append(element("li", "", data.functions[frame.function],
                            element("span", "location", ` ${locationOf(frame)}`)));
      details.append(list);
    }, { once: true });
    return element("td", "", details);
  },

  showMore() {
    const shown = byId("rows").children.length;
    for (const context of this.chosen.slice(shown, shown + this.PAGE))
      byId("rows").append(element("tr", "", ...this.COLUMNS.map(({ field, format }) => element("td", "", format(context[field]))),
                                  this.stackCell(context)));
    byId("more").hidden = shown + this.PAGE >= this.chosen.length;
  },
};
