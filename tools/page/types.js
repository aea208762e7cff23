/* SPDX-License-Identifier: GPL-3.0-or-later */
// The heap's types, and the use of their fields.

// Return the rows for FIELD of TYPE: a new cache line if it starts one, the field, and the hole after it.
function fieldRows(type, field, previous) {
  const row = (className, offset, size, share, ...text) =>
    element("tr", className, element("td", "", offset), element("td", "", size), element("td", "", share), element("td", "text", ...text));
  const line = (each) => Math.floor(each.offset / 64);
  const isBits = field.bits % 8 || field.bit_offset % 8;
  const own = row("", isBits ? `${field.offset}:${field.bit_offset % 8}` : field.offset, isBits ? `${field.bits} bit${field.bits > 1 ? "s" : ""}` : field.size,
                  type.samples ? `${field.percent.toFixed(1)}%` : "\u2013", field.name, element("span", "faint", ` ${field.type}`));
  own.lastChild.style.background = `linear-gradient(to right, var(--pool) ${field.percent}%, transparent 0)`;
  return [...(previous && line(field) > line(previous) ? [row("faint", "", "", "", `cache line ${line(field)}`)] : []), own,
          ...(field.hole_bits >= 8 ? [row("faint", field.offset + field.size, Math.floor(field.hole_bits / 8), "", "hole")] : [])];
}

function drawTypes() {
  const MAX_TYPES = 20;
  byId("types").hidden = !data.types.length;
  for (const type of data.types.slice(0, MAX_TYPES)) {
    const details = element("details", "", element("summary", "", element("strong", "", formatBytes(type.live_bytes)), ` ${type.name}`,
                                                   element("span", "faint", `, ${formatCount(type.size)} bytes each`)));
    details.addEventListener("toggle", () => details.append(
      element("table", "fields", element("thead", "", element("tr", "", ...["Offset", "Size", "Accesses"].map((name) => element("th", "", name)), element("th", "text", "Field"))),
              element("tbody", "", ...type.fields.flatMap((field, i) => fieldRows(type, field, type.fields[i - 1])))),
      ...type.advice.map((text) => element("p", "reason", text))), { once: true });
    byId("types").append(details);
  }
  if (data.types.length > MAX_TYPES) byId("types").append(element("p", "faint", `${data.types.length - MAX_TYPES} more; memprof fields --top=0 lists them all.`));
}
