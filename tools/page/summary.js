/* SPDX-License-Identifier: GPL-3.0-or-later */
// The summary cards at the top of the page, and the results of the audit.

function drawSummary() {
  const cold = contexts.filter(isCold);
  const card = (name, value) => element("div", "", element("dt", "", name), element("dd", "", value));
  const coldPart = (field, format) => `${format(sum(cold, field))} (${formatShare(sum(cold, field), sum(contexts, field))})`;
  document.title = `${data.title}: heap profile`;
  byId("title").textContent = data.title;
  byId("summary").append(
    card(data.runs === 1 ? "Run" : `${formatCount(data.runs)} runs`, data.runMs ? formatSeconds(data.runMs / 1000) : "\u2013"),
    card("Allocated", formatBytes(sum(contexts, "bytes"))),
    card("Cold", coldPart("bytes", formatBytes)),
    card("Accesses to cold allocations", coldPart("accesses", formatCount)),
    card("Cold contexts", `${formatCount(cold.length)} of ${formatCount(contexts.length)}`));
  byId("rule").textContent = `The rule is ${data.rule}.`;
  byId("why").hidden = !data.whyNoCold;
  byId("why").textContent = `Nothing is cold: ${data.whyNoCold}`;

  byId("audit").hidden = !data.audited;
  for (const { key, name } of HINT_OUTCOMES) {
    const button = element("button", "", element("small", "", name), element("strong", "", formatBytes(sum(contexts, key))));
    button.onclick = () => {
      byId("kind").value = key;
      table.update();
      byId("rows").scrollIntoView({ block: "center" });
    };
    byId("outcomes").append(button);
  }
}
