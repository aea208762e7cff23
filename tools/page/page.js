// Draws the profile that tools/report.c has put into the page.
//
// Names and paths are users' text, so they reach the page only as text nodes.  To stay
// quick with many contexts, it makes elements only for what can be seen.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const TYPES = ["notcold", "cold", "hot"];
const VERDICTS = [
  { key: "right", name: "Cold and hinted cold" },
  { key: "missed", name: "Cold but missed" },
  { key: "wrong", name: "Hinted cold but not cold" },
];
const COLD_RGB = [125, 184, 240];
const MIXED_RGB = [230, 226, 220];
const NOTCOLD_RGB = [245, 163, 92];

// Return the flat LIST as records with FIELDS.
function records(list, fields) {
  const all = [];
  for (let i = 0; i < list.length; i += fields.length) {
    const record = {};
    fields.forEach((field, j) => { record[field] = list[i + j]; });
    all.push(record);
  }
  return all;
}

const frames = records(data.frames, ["function", "file", "line", "standard"]);
const contexts = records(data.contexts, ["stack", "type", "bytes", "blocks", "accesses", "seconds",
                                         "lifetime", "density", "right", "missed", "wrong"]);
const stackCount = data.stacks.length / 2;
const frameOf = (stack) => frames[data.stacks[2 * stack]];
const callerOf = (stack) => data.stacks[2 * stack + 1];
const isCold = (context) => TYPES[context.type] === "cold";
const sum = (list, field) => list.reduce((total, context) => total + context[field], 0);

// Return for each stack what EXTEND makes of its caller's result and itself.  Above the
// outermost frame stands FIRST.  Results are whole numbers, and not negative.
function foldStacks(first, extend) {
  const results = new Int32Array(stackCount).fill(-1);
  const pending = [];
  for (let start = 0; start < stackCount; start++) {
    let stack = start;
    for (; stack >= 0 && results[stack] < 0; stack = callerOf(stack)) pending.push(stack);
    let result = stack < 0 ? first : results[stack];
    while (pending.length) {
      stack = pending.pop();
      result = results[stack] = extend(result, stack);
    }
  }
  return results;
}

// Text.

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

// Return whether the innermost frame of STACK is hidden, as all but the outermost of a
// run in the standard library are.
function isFolded(stack) {
  return frameOf(stack).standard && callerOf(stack) >= 0 && frameOf(callerOf(stack)).standard && byId("fold").checked;
}

// Return up to MOST of the frames of CONTEXT that are shown, innermost first.
function shownFrames(context, most) {
  const shown = [];
  for (let stack = context.stack; stack >= 0 && shown.length < most; stack = callerOf(stack))
    if (!isFolded(stack)) shown.push(frameOf(stack));
  return shown;
}

// Namespaces would fill a narrow box, so only the last two parts of NAME stay.
const shortName = (name) => name.replaceAll("<>", "").split("::").slice(-2).join("::");
const placeOf = (frame) => (frame.line ? `${data.files[frame.file]}:${frame.line}` : "");
const briefStack = (context) => shownFrames(context, 8).map((frame) => shortName(data.functions[frame.function])).join(" \u2190 ");

// The sums.

function drawSums() {
  const cold = contexts.filter(isCold);
  const card = (name, value) => element("div", "", element("dt", "", name), element("dd", "", value));
  const coldPart = (field, format) => `${format(sum(cold, field))} (${formatShare(sum(cold, field), sum(contexts, field))})`;
  document.title = `${data.title}: heap profile`;
  byId("title").textContent = data.title;
  byId("sums").append(
    card(data.runs === 1 ? "Run" : `${formatCount(data.runs)} runs`, data.runMs ? formatSeconds(data.runMs / 1000) : "\u2013"),
    card("Allocated", formatBytes(sum(contexts, "bytes"))),
    card("Cold", coldPart("bytes", formatBytes)),
    card("Accesses to cold blocks", coldPart("accesses", formatCount)),
    card("Cold contexts", `${formatCount(cold.length)} of ${formatCount(contexts.length)}`));
  byId("rule").textContent = `The rule is ${data.rule}.`;
  byId("why").hidden = !data.whyNoCold;
  byId("why").textContent = `Nothing is cold: ${data.whyNoCold}`;

  byId("audit").hidden = !data.audited;
  for (const { key, name } of VERDICTS) {
    const button = element("button", "", element("small", "", name), element("strong", "", formatBytes(sum(contexts, key))));
    button.onclick = () => {
      byId("kind").value = key;
      table.update();
      byId("rows").scrollIntoView({ block: "center" });
    };
    byId("verdicts").append(button);
  }
}

// The flame graph.  Its nodes are paths of calls, and a parent precedes its children.

const flame = {
  ROW_HEIGHT: 20,
  NARROWEST: 3,
  MOST_BOXES: 4000,

  build() {
    const root = { index: 0, name: "all", parent: null, depth: 0, bytes: 0, cold: 0, children: new Map() };
    const nodes = this.nodes = [root];
    this.nodeOfStack = foldStacks(0, (index, stack) => {
      if (isFolded(stack)) return index;
      const parent = nodes[index];
      const name = data.functions[frameOf(stack).function];
      // Two calls of one function are two nodes, since one may be cold and the other not.
      const call = callerOf(stack) < 0 ? null : frameOf(callerOf(stack));
      const key = call && !isFolded(callerOf(stack)) ? `${call.line} ${name}` : name;
      parent.children ??= new Map();
      if (!parent.children.has(key)) {
        nodes.push({ index: nodes.length, name, call, parent, depth: parent.depth + 1, bytes: 0, cold: 0, children: null });
        parent.children.set(key, nodes.at(-1));
      }
      return parent.children.get(key).index;
    });
    for (const context of contexts) {
      const node = nodes[this.nodeOfStack[context.stack]];
      node.bytes += context.bytes;
      node.cold += isCold(context) ? context.bytes : 0;
    }
    for (let i = nodes.length - 1; i > 0; i--) {
      nodes[i].parent.bytes += nodes[i].bytes;
      nodes[i].parent.cold += nodes[i].cold;
    }
    this.zoom(root);
  },

  zoom(node) {
    this.focus = node;
    this.inFocus = new Uint8Array(this.nodes.length);
    for (const each of this.nodes.slice(node.index))
      this.inFocus[each.index] = each === node || this.inFocus[each.parent.index];
    byId("unzoom").disabled = !node.parent;
    this.draw();
    table.update();
  },

  colour(node) {
    const share = node.bytes ? node.cold / node.bytes : 0;
    const end = share > 0.5 ? COLD_RGB : NOTCOLD_RGB;
    const weight = Math.abs(2 * share - 1);
    return `rgb(${end.map((value, i) => Math.round(MIXED_RGB[i] + weight * (value - MIXED_RGB[i])))})`;
  },

  // Return the box of NODE, which starts at LEFT and has WIDTH, as shares of the graph.
  box(node, left, width) {
    const detail = `${node.name}: ${formatBytes(node.bytes)}, ${formatShare(node.cold, node.bytes)} cold`
      + (node.call?.line ? `, called at ${placeOf(node.call).split("/").at(-1)}` : "");
    const box = element("button", node.depth < this.focus.depth ? "above" : "", width * this.pixels > 24 ? shortName(node.name) : "");
    Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`,
                               top: `${node.depth * this.ROW_HEIGHT}px`, background: this.colour(node) });
    box.title = detail;
    box.onclick = () => this.zoom(node);
    box.onmouseenter = box.onfocus = () => { byId("flame-detail").textContent = detail; };
    return box;
  },

  draw() {
    const boxes = document.createDocumentFragment();
    const whole = this.focus.bytes || 1;
    this.pixels = byId("flame").clientWidth;
    for (let node = this.focus.parent; node; node = node.parent) boxes.append(this.box(node, 0, 1));
    const queue = [[this.focus, 0]];
    for (const [node, start] of queue) {
      boxes.append(this.box(node, start / whole, node === this.focus ? 1 : node.bytes / whole));
      let left = start;
      for (const child of [...node.children?.values() ?? []].sort((a, b) => b.bytes - a.bytes)) {
        if (child.bytes / whole * this.pixels < this.NARROWEST || queue.length >= this.MOST_BOXES) break;
        queue.push([child, left]);
        left += child.bytes;
      }
    }
    byId("flame").style.height = `${(queue.at(-1)[0].depth + 1) * this.ROW_HEIGHT}px`;
    byId("flame").replaceChildren(boxes);
    byId("flame").scrollTop = (this.focus.depth - 4) * this.ROW_HEIGHT;
  },
};

// The plot.  Both axes are logarithmic, with a place for zero before the least value.

// Return an axis from the pixel START to END for FIELD of the contexts, and for LIMIT.
// It spans at most DECADES, and what is smaller stands at its start.
function logAxis(field, limit, decades, start, end) {
  let least = limit || Infinity;
  let most = limit;
  for (const context of contexts)
    if (context[field] > 0) {
      least = Math.min(least, context[field]);
      most = Math.max(most, context[field]);
    }
  const high = most ? Math.ceil(Math.log10(most)) : 0;
  const low = most ? Math.max(Math.min(Math.floor(Math.log10(least)), high - 1), Math.min(high - decades, Math.floor(Math.log10(limit || most)) - 1)) : -1;
  const step = (end - start) / (high - low + 1.2);
  const place = (value) => start + step * (value > 0 ? Math.max(1 + Math.log10(value) - low, 0.3) : 0.3);
  const ticks = [0];
  for (let power = low; power <= high; power++) ticks.push(Number(`1e${power}`));
  return { place, ticks };
}

const plot = {
  MARGIN: { left: 72, right: 12, top: 8, bottom: 42 },

  drawAxes(pen, width, height) {
    const { left, right, top, bottom } = this.MARGIN;
    const label = (value) => value >= 1e4 ? formatLarge(value) : value && value < 1e-3 ? value.toExponential() : value ? String(value) : "\u22480";
    pen.textBaseline = "middle";
    pen.textAlign = "center";
    for (const tick of this.x.ticks) {
      pen.fillStyle = "#dde1e8";
      pen.fillRect(this.x.place(tick), top, 1, height - top - bottom);
      pen.fillStyle = "#586274";
      pen.fillText(label(tick), this.x.place(tick), height - bottom + 12);
    }
    pen.fillText(data.threshold ? "mean lifetime in seconds" : "share of the run for which the bytes live", (left + width) / 2, height - 9);
    pen.textAlign = "right";
    for (const tick of this.y.ticks) {
      pen.fillStyle = "#dde1e8";
      pen.fillRect(left, this.y.place(tick), width - left - right, 1);
      pen.fillStyle = "#586274";
      pen.fillText(label(tick), left - 6, this.y.place(tick));
    }
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.textAlign = "center";
    pen.fillText(`accesses per byte and ${data.threshold ? "second" : "run"}`, (bottom - height - top) / 2, 8);
    pen.restore();
  },

  drawColdRegion(pen, width, height) {
    const left = data.coldLifetime ? this.x.place(data.coldLifetime) : this.MARGIN.left;
    const top = Math.min(this.y.place(data.coldDensity), this.y.place(0) - 8);
    const area = [left, top, width - this.MARGIN.right - left, height - this.MARGIN.bottom - top];
    pen.fillStyle = `rgba(${COLD_RGB},0.2)`;
    pen.fillRect(...area);
    pen.strokeStyle = pen.fillStyle = "#2f6fad";
    pen.strokeRect(...area);
    pen.textAlign = "left";
    pen.fillText("cold", left + 5, height - this.MARGIN.bottom - 9);
  },

  draw() {
    const canvas = byId("plot");
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    this.x = logAxis("lifetime", data.coldLifetime, data.threshold ? 6 : 3, this.MARGIN.left, width - this.MARGIN.right);
    this.y = logAxis("density", data.coldDensity, 9, height - this.MARGIN.bottom, this.MARGIN.top);
    this.drawAxes(pen, width, height);

    // The largest come first, so that they hide no others.  A cell of a few pixels gets one dot
    // of each type.
    const crowded = contexts.length > 5000;
    const largestRadius = crowded ? 5 : 16;
    const cell = crowded ? 3 : 1;
    const taken = new Set();
    this.dots = [];
    for (const context of contexts) {
      const dot = { context, x: this.x.place(context.lifetime), y: this.y.place(context.density) };
      const key = (Math.round(dot.x / cell) * 4096 + Math.round(dot.y / cell)) * 4 + context.type;
      if (taken.has(key)) continue;
      taken.add(key);
      this.dots.push(dot);
      pen.fillStyle = isCold(context) ? "rgba(47,111,173,0.6)" : "rgba(224,123,32,0.55)";
      pen.beginPath();
      pen.arc(dot.x, dot.y, Math.max(largestRadius / 6, largestRadius * Math.sqrt(context.bytes / (contexts[0].bytes || 1))), 0, 2 * Math.PI);
      pen.fill();
    }
    this.drawColdRegion(pen, width, height);
  },

  describe(event) {
    const distance = (dot) => Math.hypot(dot.x - event.offsetX, dot.y - event.offsetY);
    const nearest = this.dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best), this.dots[0]);
    if (nearest && distance(nearest) < 20)
      byId("plot-detail").textContent =
        `${formatBytes(nearest.context.bytes)}, ${TYPES[nearest.context.type]}: ${briefStack(nearest.context)}`;
  },
};

// The table.

const table = {
  PAGE: 50,
  COLUMNS: [
    { field: "type", name: "Type", format: (type) => element("span", `type ${TYPES[type]}`, TYPES[type]) },
    { field: "bytes", name: "Bytes", format: formatBytes },
    { field: "blocks", name: "Blocks", format: formatCount },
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
                        ...(data.audited ? VERDICTS : []).map(({ key, name }) => new Option(name, key)));
  },

  // Return a test for the contexts that the search asks for.
  searchTest() {
    const wanted = byId("search").value.trim().toLowerCase();
    if (!wanted) return () => true;
    const fits = frames.map((frame) => `${data.functions[frame.function]} ${placeOf(frame)}`.toLowerCase().includes(wanted));
    const found = foldStacks(0, (outer, stack) => Number(outer || fits[data.stacks[2 * stack]]));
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
                            element("span", "place", ` ${placeOf(frame)}`)));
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

drawSums();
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
