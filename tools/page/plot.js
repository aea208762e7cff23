/* SPDX-License-Identifier: GPL-3.0-or-later */
// The plot of lifetime against access density.  Both axes are logarithmic, with an extra
// tick for zero before the smallest value.

// Return an axis from the pixel START to END that covers FIELD of the contexts, and LIMIT.
// It spans at most DECADES powers of ten; smaller values are drawn at its start.
function logAxis(field, limit, decades, start, end) {
  let min = limit || Infinity;
  let max = limit;
  for (const context of contexts)
    if (context[field] > 0) {
      min = Math.min(min, context[field]);
      max = Math.max(max, context[field]);
    }
  const high = max ? Math.ceil(Math.log10(max)) : 0;
  const low = max ? Math.max(Math.min(Math.floor(Math.log10(min)), high - 1), Math.min(high - decades, Math.floor(Math.log10(limit || max)) - 1)) : -1;
  const step = (end - start) / (high - low + 1.4);
  const toPixel = (value) => start + step * (value > 0 ? Math.max(1 + Math.log10(value) - low, 0.3) : 0.3);
  const ticks = [0];
  for (let power = low; power <= high; power++) ticks.push(Number(`1e${power}`));
  return { toPixel, ticks };
}

const themeColour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

// Empty the canvas ID, and return its size and what draws on it.
function clearCanvas(id) {
  const canvas = byId(id);
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const ctx = canvas.getContext("2d");
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.font = "12px system-ui, sans-serif";
  return { ctx, width, height };
}

const plot = {
  MARGIN: { left: 64, right: 12, top: 8, bottom: 42 },

  drawAxes(ctx, width, height) {
    const { left, right, top, bottom } = this.MARGIN;
    const label = (value) => value >= 1e4 ? formatLarge(value) : value && value < 1e-3 ? value.toExponential() : value ? String(value) : "\u22480";
    ctx.fillStyle = themeColour("line");
    for (const tick of this.x.ticks) ctx.fillRect(this.x.toPixel(tick), top, 1, height - top - bottom);
    for (const tick of this.y.ticks) ctx.fillRect(left, this.y.toPixel(tick), width - left - right, 1);
    ctx.fillStyle = themeColour("faint");
    ctx.textBaseline = "middle";
    ctx.textAlign = "right";
    for (const tick of this.y.ticks) ctx.fillText(label(tick), left - 6, this.y.toPixel(tick));
    ctx.textAlign = "center";
    for (const tick of this.x.ticks) ctx.fillText(label(tick), this.x.toPixel(tick), height - bottom + 12);
    ctx.fillText(data.threshold ? "mean lifetime in seconds" : "share of the run for which the bytes live", (left + width) / 2, height - 9);
    ctx.save();
    ctx.rotate(-Math.PI / 2);
    ctx.fillText(`accesses per byte and ${data.threshold ? "second" : "run"}`, (bottom - height - top) / 2, 8);
    ctx.restore();
  },

  // Only the threshold rule has a boundary in this plane.
  drawThresholds(ctx, width, height) {
    const left = data.threshold.lifetime ? this.x.toPixel(data.threshold.lifetime) : this.MARGIN.left;
    const top = this.y.toPixel(data.threshold.density);
    ctx.strokeStyle = ctx.fillStyle = themeColour("cold-dot");
    ctx.strokeRect(left, top, width - this.MARGIN.right - left, height - this.MARGIN.bottom - top);
    ctx.textAlign = "right";
    ctx.fillText("cold, if the stack is complete", width - this.MARGIN.right, top - 8);
  },

  // The largest come first, so that they hide no others.  A cell of a few pixels gets one dot of
  // each colour.
  drawDots(ctx, list) {
    const field = sizeField();
    const ranked = [...list].sort((a, b) => b[field] - a[field]);
    const colours = HEAP_KINDS.map((kind) => themeColour(`${kind}-dot`));
    const cell = list.length > 5000 ? 3 : 1;
    const taken = new Set();
    this.dots = [];
    ctx.globalAlpha = 0.6;
    for (const context of ranked) {
      const dot = { context, x: this.x.toPixel(context.lifetime), y: this.y.toPixel(context.density) };
      const kind = HEAP_KINDS.indexOf(kindOf(context));
      const key = (Math.round(dot.x / cell) * 4096 + Math.round(dot.y / cell)) * HEAP_KINDS.length + kind;
      if (taken.has(key)) continue;
      taken.add(key);
      this.dots.push(dot);
      ctx.fillStyle = colours[kind];
      ctx.beginPath();
      ctx.arc(dot.x, dot.y, Math.max(cell > 1 ? 1.2 : 2.5, 14 * Math.sqrt(context[field] / (ranked[0][field] || 1))), 0, 2 * Math.PI);
      ctx.fill();
    }
  },

  // Draw the contexts in LIST.  The axes are those of the whole profile, so a search moves no dot.
  draw(list) {
    const { ctx, width, height } = clearCanvas("plot");
    byId("plot-detail").textContent = "Each dot is a context, and its area grows with its bytes. Point at one to see it.";
    this.x = logAxis("lifetime", data.threshold?.lifetime ?? 0, data.threshold ? 6 : 3, this.MARGIN.left, width - this.MARGIN.right);
    this.y = logAxis("density", data.threshold?.density ?? 0, 9, height - this.MARGIN.bottom, this.MARGIN.top);
    this.drawAxes(ctx, width, height);
    if (data.threshold) this.drawThresholds(ctx, width, height);
    this.drawDots(ctx, list);
  },

  describe(event) {
    const distance = (dot) => Math.hypot(dot.x - event.offsetX, dot.y - event.offsetY);
    const nearest = this.dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best), this.dots[0]);
    if (nearest && distance(nearest) < 20)
      showDetail("plot-detail", `${formatBytes(nearest.context[sizeField()])} ${sizeName()}, ${heaps[nearest.context.heap].name}`,
                 briefStacks(nearest.context).map(describeStack).join(" \u2190 "));
  },
};
