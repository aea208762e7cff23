/* SPDX-License-Identifier: GPL-3.0-or-later */
// The heap over time, stacked by the lines of the program that hold most of it.

const timeline = {
  MARGIN: { left: 64, right: 12, top: 8, bottom: 24 },
  BANDS: 7,
  WRAPPERS: 4,

  // Return the interval at whose end the heap is shown.  At first that is the one with the most.
  moment() {
    return intervals[state.moment] ? Number(state.moment) : this.fullest;
  },

  choose(interval) {
    changeState({ moment: String(interval), measure: "held" }, state.measure === "held");
  },

  build() {
    byId("over-time").hidden = !intervals.length;
    const totals = this.accumulate(points);
    this.fullest = totals.indexOf(Math.max(...totals));
    byId("moment").max = intervals.length - 1;
    byId("moment").oninput = (event) => this.choose(event.target.value);
    byId("timeline").onclick = (event) => {
      const distances = intervals.map((each) => Math.abs(this.toPixel(each) - event.offsetX));
      this.choose(distances.lastIndexOf(Math.min(...distances)));
    };
  },

  // Return the live bytes at the end of each interval, given the points in LIST.
  accumulate(list) {
    const bytes = intervals.map(() => 0);
    for (const { interval, change } of list) bytes[interval] += change;
    for (let i = 1; i < bytes.length; i++) bytes[i] += bytes[i - 1];
    return bytes;
  },

  // Give each context the bytes that it held at the moment.
  findHolders() {
    const moment = this.moment();
    for (const context of contexts) context.held = 0;
    for (const { interval, context, change } of points) if (interval <= moment) contextByIndex.get(context).held += change;
  },

  // Return a band for each line among the MEMBERS, which are contexts with the stack that names them.
  split(members, pointsOf) {
    const lines = new Map();
    for (const member of members) {
      const key = locationOf(frameOf(member.stack)) || frameOf(member.stack).function;
      if (!lines.has(key)) lines.set(key, []);
      lines.get(key).push(member);
    }
    return [...lines.values()].map((each) => {
      const own = each.flatMap(({ index }) => pointsOf.get(index) ?? []);
      const bytes = this.accumulate(own);
      return { name: describeStack(each[0].stack), members: each, points: own, bytes, most: Math.max(...bytes) };
    }).filter(({ most }) => most);
  },

  // Return the bands for the contexts in LIST: the lines with the highest peaks, and then all others.
  bands(list) {
    const pointsOf = new Map();
    for (const point of points) (pointsOf.get(point.context) ?? pointsOf.set(point.context, []).get(point.context)).push(point);
    const byPeak = (a, b) => b.most - a.most;
    let ranked = this.split(list.map(({ index, site }) => ({ index, stack: site })), pointsOf).sort(byPeak);
    // A line that has nearly everything is a wrapper of malloc, and its callers say more.
    for (let depth = 0; depth < this.WRAPPERS && ranked[0]?.most > 0.8 * sum(ranked, "most"); depth++) {
      const { members } = ranked[0];
      if (members.length < 2 || members.some(({ stack }) => callerOf(stack) < 0)) break;
      ranked = [...ranked.slice(1), ...this.split(members.map(({ index, stack }) => ({ index, stack: callerOf(stack) })), pointsOf)].sort(byPeak);
    }
    const rest = ranked.splice(this.BANDS);
    return [...ranked.map((site, i) => ({ ...site, colour: `band-${i}` })),
            ...(rest.length ? [{ name: `${formatCount(rest.length)} more`, bytes: this.accumulate(rest.flatMap((site) => site.points)), colour: "default-dot" }] : [])];
  },

  drawAxes(ctx, width, height, most, toHeight) {
    const { left, right, bottom } = this.MARGIN;
    const end = intervals.at(-1)[state.clock];
    ctx.textBaseline = "middle";
    for (const share of [0, 0.5, 1]) {
      ctx.fillStyle = themeColour("line");
      ctx.fillRect(left, toHeight(share * most), width - left - right, 1);
      ctx.fillStyle = themeColour("faint");
      ctx.textAlign = "right";
      ctx.fillText(formatBytes(Math.round(share * most)), left - 6, toHeight(share * most));
      ctx.textAlign = ["left", "center", "right"][2 * share];
      ctx.fillText(!share ? "0" : state.clock === "ms" ? formatSeconds(share * end / 1000) : formatLarge(share * end),
                   left + share * (width - left - right), height - bottom / 2 + 2);
    }
  },

  // Draw the contexts in LIST, and list who held the heap at the moment.
  draw(list) {
    if (!intervals.length) return;
    const { ctx, width, height } = clearCanvas("timeline");
    const { left, right, top, bottom } = this.MARGIN;
    const bands = this.bands(list);
    const totals = intervals.map((_, i) => bands.reduce((total, { bytes }) => total + bytes[i], 0));
    const most = Math.max(...totals, 1);
    const toHeight = (bytes) => height - bottom - (height - bottom - top) * bytes / most;
    this.toPixel = (interval) => left + (width - left - right) * interval[state.clock] / (intervals.at(-1)[state.clock] || 1);
    this.drawAxes(ctx, width, height, most, toHeight);
    // Each band is drawn from the axis, over the ones above it.
    const heights = [...totals];
    for (const { bytes, colour } of [...bands].reverse()) {
      ctx.fillStyle = themeColour(colour);
      ctx.beginPath();
      ctx.moveTo(left, toHeight(0));
      intervals.forEach((interval, i) => ctx.lineTo(this.toPixel(interval), toHeight(heights[i])));
      ctx.lineTo(width - right, toHeight(0));
      ctx.fill();
      bytes.forEach((each, i) => { heights[i] -= each; });
    }

    const moment = this.moment();
    ctx.fillStyle = themeColour("ink");
    ctx.fillRect(this.toPixel(intervals[moment]) - 1, top, 2, height - bottom - top);
    byId("moment").value = moment;
    const { ms, logical } = intervals[moment];
    showDetail("timeline-detail", `${formatBytes(totals[moment])} live`, `after ${formatSeconds(ms / 1000)} and ${formatLarge(logical)} accesses`);
    byId("holders").replaceChildren(...bands.sort((a, b) => b.bytes[moment] - a.bytes[moment]).map(({ name, bytes, colour }) => {
      const swatch = element("span", "swatch");
      swatch.style.background = `var(--${colour})`;
      return element("li", bytes[moment] ? "" : "faint", swatch, element("strong", "", formatBytes(bytes[moment])), element("span", "", name));
    }));
  },
};
