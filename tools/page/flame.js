/* SPDX-License-Identifier: GPL-3.0-or-later */
// The flame graph.  A node is one function as called from one place, and has a stack for each of
// the calls that the function makes.  An allocation in a function gets a node of its own below
// that.  Nodes are made only when they are drawn.

const flame = {
  ROW_HEIGHT: 20,
  MIN_WIDTH: 3,
  MAX_BOXES: 2000,

  // Return the children of NODE.
  children(node) {
    if (node.children) return node.children;
    const children = new Map();
    const add = (key, stack, properties) => {
      if (!children.has(key))
        children.set(key, { parent: node, depth: node.depth + 1, frame: frameOf(stack), stacks: [], ...properties });
      children.get(key).stacks.push(stack);
    };
    const pending = node.isAllocation ? [] : [...node.stacks];
    for (const stack of pending) {
      // Two calls of one function are two nodes, since their heaps may differ.
      const call = stack < 0 || (frameOf(stack).standard && state.fold === "on") ? null : frameOf(stack);
      if (call?.line && this.allocates[stack]) add(`${stack}`, stack, { id: `${stack}.new`, isAllocation: true });
      forEachCallee(stack, (callee) => {
        if (isFolded(callee)) pending.push(callee);
        else add(`${call ? stack : ""} ${frameOf(callee).function}`, callee, { id: `${callee}`, call });
      });
    }
    return node.children = [...children.values()];
  },

  // Set the root, and the focus to the node that the state names.
  findFocus() {
    if (!this.allocates) {
      this.allocates = new Uint8Array(stackCount);
      for (const context of contexts) this.allocates[context.stack] = 1;
    }
    const path = new Set();
    for (let stack = parseInt(state.zoom); stack >= 0 && stack < stackCount; stack = callerOf(stack)) path.add(stack);
    const isOnPath = (node) => (node.isAllocation ? node.id === state.zoom : node.stacks.some((stack) => path.has(stack)));
    for (let node = { id: "", depth: 0, stacks: [-1] }; node; node = this.children(node).find(isOnPath)) this.focus = node;
  },

  // Return those of the contexts in LIST that are under the focus.
  underFocus(list) {
    if (!this.focus.parent) return list;
    const own = new Set(this.focus.stacks);
    if (this.focus.isAllocation) return list.filter((context) => own.has(context.stack));
    const under = stacksThrough((stack) => own.has(stack));
    return list.filter((context) => under[context.stack]);
  },

  // Add up the sizes of the contexts in LIST for each stack and kind of heap.
  measure(list) {
    const field = sizeField();
    const kinds = HEAP_KINDS.length;
    const totals = this.totals = new Float64Array((stackCount + 1) * kinds);
    for (const context of list) totals[(context.stack + 1) * kinds + HEAP_KINDS.indexOf(kindOf(context))] += context[field];
    for (let i = stackCount - 1; i >= 0; i--) {
      const from = (callersFirst[i] + 1) * kinds;
      const to = (callerOf(callersFirst[i]) + 1) * kinds;
      for (let kind = 0; kind < kinds; kind++) totals[to + kind] += totals[from + kind];
    }
  },

  // Return NODE with its size, the parts of that in each kind of heap, and their mean index.
  sized(node) {
    const parts = HEAP_KINDS.map((_, kind) => {
      const totalOf = (stack) => this.totals[(stack + 1) * HEAP_KINDS.length + kind];
      let part = 0;
      for (const stack of node.stacks) {
        part += totalOf(stack);
        if (node.isAllocation) forEachCallee(stack, (callee) => { part -= totalOf(callee); });
      }
      return part;
    });
    const size = parts.reduce((a, b) => a + b);
    return Object.assign(node, { parts, size, meanKind: parts.reduce((total, part, i) => total + i * part, 0) / size });
  },

  background({ parts, size }) {
    let end = 0;
    const stops = HEAP_KINDS.map((kind, i) => `var(--${kind}) 0 ${100 * (end += parts[i]) / size}%`);
    return size ? `linear-gradient(to right, ${stops})` : "var(--default)";
  },

  // Return the box of NODE, which starts at LEFT and has WIDTH, as shares of the graph.
  box(node, left, width) {
    const shares = HEAP_KINDS.flatMap((kind, i) => (node.parts[i] ? `${formatShare(node.parts[i], node.size)} ${kind}` : []));
    const figures = [`${formatBytes(node.size)} ${sizeName()}`, ...shares].join(", ");
    const label = !node.parent ? "all" : node.isAllocation ? shortLocation(node.frame) : shortName(node.frame);
    const name = !node.parent ? label : node.isAllocation ? `allocation at ${label}`
      : functions[node.frame.function].fullName + (node.call?.line ? `, called at ${shortLocation(node.call)}` : "");
    const box = element("button", node.depth < this.focus.depth ? "above" : "", width * this.pixels > 24 ? label : "");
    Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`,
                               top: `${node.depth * this.ROW_HEIGHT}px`, background: this.background(node) });
    box.title = `${name}: ${figures}`;
    box.tabIndex = node === this.focus ? 0 : -1;
    box.onclick = (event) => {
      this.clicked = event;
      this.zoom(node.id, true);
    };
    box.onkeydown = (event) => this.moveFocus(event, node);
    box.onfocus = box.describe = () => showDetail("flame-detail", figures, name);
    // After a click, another box may come to lie under a pointer that has not moved.
    box.onmouseenter = box.onmousemove = (event) => {
      if (event.clientX !== this.clicked?.clientX || event.clientY !== this.clicked?.clientY || !this.clicked) box.describe();
    };
    this.boxes.set(node, box);
    return box;
  },

  // Zoom to the node ID.  The boxes are made anew, so the keyboard's focus must be put back.
  // A box that was CLICKED stays in its row.
  zoom(id, clicked = false) {
    this.keepsPlace = clicked;
    if (id !== state.zoom) changeState({ zoom: id });
    this.keepsPlace = false;
    this.boxes.get(this.focus).focus({ preventScroll: true });
  },

  // The graph is one tab stop, and the arrow keys move within it.
  moveFocus(event, node) {
    const drawn = [...this.boxes.keys()];
    const row = drawn.filter((each) => each.depth === node.depth);
    const targets = { ArrowUp: node.parent, ArrowDown: drawn.find((each) => each.parent === node),
                      ArrowLeft: row[row.indexOf(node) - 1], ArrowRight: row[row.indexOf(node) + 1] };
    if (!(event.key in targets) || event.altKey) return;
    event.preventDefault();
    this.boxes.get(targets[event.key])?.focus();
  },

  draw() {
    const boxes = document.createDocumentFragment();
    const whole = this.sized(this.focus).size || 1;
    this.pixels = byId("flame").clientWidth;
    this.boxes = new Map();
    for (let node = this.focus.parent; node; node = node.parent) boxes.prepend(this.box(this.sized(node), 0, 1));
    const queue = [[this.focus, 0]];
    for (const [node, start] of queue) {
      boxes.append(this.box(node, start / whole, node === this.focus ? 1 : node.size / whole));
      // In this order, the colours of the children line up with those of their parent.
      const children = this.children(node).map((child) => this.sized(child)).filter((child) => child.size)
        .sort((a, b) => a.meanKind - b.meanKind || b.size - a.size);
      let left = start;
      for (const child of children) {
        if (child.size / whole * this.pixels >= this.MIN_WIDTH && queue.length < this.MAX_BOXES) queue.push([child, left]);
        left += child.size;
      }
    }
    const graph = byId("flame");
    const { scrollTop, clientHeight } = graph;
    const height = (queue.at(-1)[0].depth + 1) * this.ROW_HEIGHT;
    const filler = element("div");
    filler.style.height = `${this.keepsPlace ? Math.max(height, scrollTop + clientHeight) : height}px`;
    graph.replaceChildren(boxes, filler);
    // A deep graph opens below the callers that nearly all of its bytes have.
    const top = this.focus.parent ? this.focus : queue.findLast(([node]) => !node.parent || node.size > 0.9 * whole)[0];
    graph.scrollTop = this.keepsPlace ? scrollTop : (top.depth - 4) * this.ROW_HEIGHT;
    this.boxes.get(this.focus).describe();
  },
};
