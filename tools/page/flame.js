/* SPDX-License-Identifier: GPL-3.0-or-later */
// The flame graph.  Its nodes are calling contexts, and a parent precedes its children.

const flame = {
  ROW_HEIGHT: 20,
  MIN_WIDTH: 3,
  MAX_BOXES: 4000,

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
      + (node.call?.line ? `, called at ${locationOf(node.call).split("/").at(-1)}` : "");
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
        if (child.bytes / whole * this.pixels < this.MIN_WIDTH || queue.length >= this.MAX_BOXES) break;
        queue.push([child, left]);
        left += child.bytes;
      }
    }
    byId("flame").style.height = `${(queue.at(-1)[0].depth + 1) * this.ROW_HEIGHT}px`;
    byId("flame").replaceChildren(boxes);
    byId("flame").scrollTop = (this.focus.depth - 4) * this.ROW_HEIGHT;
  },
};
