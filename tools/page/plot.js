/* SPDX-License-Identifier: GPL-3.0-or-later */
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
