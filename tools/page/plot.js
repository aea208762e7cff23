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
  const step = (end - start) / (high - low + 1.2);
  const toPixel = (value) => start + step * (value > 0 ? Math.max(1 + Math.log10(value) - low, 0.3) : 0.3);
  const ticks = [0];
  for (let power = low; power <= high; power++) ticks.push(Number(`1e${power}`));
  return { toPixel, ticks };
}

const plot = {
  MARGIN: { left: 72, right: 12, top: 8, bottom: 42 },

  drawAxes(ctx, width, height) {
    const { left, right, top, bottom } = this.MARGIN;
    const label = (value) => value >= 1e4 ? formatLarge(value) : value && value < 1e-3 ? value.toExponential() : value ? String(value) : "\u22480";
    ctx.textBaseline = "middle";
    ctx.textAlign = "center";
    for (const tick of this.x.ticks) {
      ctx.fillStyle = "#dde1e8";
      ctx.fillRect(this.x.toPixel(tick), top, 1, height - top - bottom);
      ctx.fillStyle = "#586274";
      ctx.fillText(label(tick), this.x.toPixel(tick), height - bottom + 12);
    }
    ctx.fillText(data.threshold ? "mean lifetime in seconds" : "share of the run for which the bytes live", (left + width) / 2, height - 9);
    ctx.textAlign = "right";
    for (const tick of this.y.ticks) {
      ctx.fillStyle = "#dde1e8";
      ctx.fillRect(left, this.y.toPixel(tick), width - left - right, 1);
      ctx.fillStyle = "#586274";
      ctx.fillText(label(tick), left - 6, this.y.toPixel(tick));
    }
    ctx.save();
    ctx.rotate(-Math.PI / 2);
    ctx.textAlign = "center";
    ctx.fillText(`accesses per byte and ${data.threshold ? "second" : "run"}`, (bottom - height - top) / 2, 8);
    ctx.restore();
  },

  drawColdRegion(ctx, width, height) {
    const left = data.coldLifetime ? this.x.toPixel(data.coldLifetime) : this.MARGIN.left;
    const top = Math.min(this.y.toPixel(data.coldDensity), this.y.toPixel(0) - 8);
    const area = [left, top, width - this.MARGIN.right - left, height - this.MARGIN.bottom - top];
    ctx.fillStyle = `rgba(${COLD_RGB},0.2)`;
    ctx.fillRect(...area);
    ctx.strokeStyle = ctx.fillStyle = "#2f6fad";
    ctx.strokeRect(...area);
    ctx.textAlign = "left";
    ctx.fillText("cold", left + 5, height - this.MARGIN.bottom - 9);
  },

  draw() {
    const canvas = byId("plot");
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const ctx = canvas.getContext("2d");
    ctx.scale(devicePixelRatio, devicePixelRatio);
    ctx.font = "12px system-ui, sans-serif";
    this.x = logAxis("lifetime", data.coldLifetime, data.threshold ? 6 : 3, this.MARGIN.left, width - this.MARGIN.right);
    this.y = logAxis("density", data.coldDensity, 9, height - this.MARGIN.bottom, this.MARGIN.top);
    this.drawAxes(ctx, width, height);

    // The largest come first, so that they hide no others.  A cell of a few pixels gets one dot
    // of each type.
    const crowded = contexts.length > 5000;
    const largestRadius = crowded ? 5 : 16;
    const cell = crowded ? 3 : 1;
    const taken = new Set();
    this.dots = [];
    for (const context of contexts) {
      const dot = { context, x: this.x.toPixel(context.lifetime), y: this.y.toPixel(context.density) };
      const key = (Math.round(dot.x / cell) * 4096 + Math.round(dot.y / cell)) * 4 + context.type;
      if (taken.has(key)) continue;
      taken.add(key);
      this.dots.push(dot);
      ctx.fillStyle = isCold(context) ? "rgba(47,111,173,0.6)" : "rgba(224,123,32,0.55)";
      ctx.beginPath();
      ctx.arc(dot.x, dot.y, Math.max(largestRadius / 6, largestRadius * Math.sqrt(context.bytes / (contexts[0].bytes || 1))), 0, 2 * Math.PI);
      ctx.fill();
    }
    this.drawColdRegion(ctx, width, height);
  },

  describe(event) {
    const distance = (dot) => Math.hypot(dot.x - event.offsetX, dot.y - event.offsetY);
    const nearest = this.dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best), this.dots[0]);
    if (nearest && distance(nearest) < 20)
      byId("plot-detail").textContent =
        `${formatBytes(nearest.context.bytes)}, ${TYPES[nearest.context.type]}: ${briefStack(nearest.context)}`;
  },
};
