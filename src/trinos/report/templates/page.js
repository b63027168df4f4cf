"use strict";
// Draws each [data-chart] from its specification, with the rows that its data-where and its selectors pick.
const page = JSON.parse(document.getElementById("figures").textContent);
const { decimal, percent } = page.theme.locale.number;
const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 });
const units = {
  net: (net) => signed.format(100 * net).replace("-", "−"),
  share: (share) => (100 * share).toFixed(1).replace(".", decimal) + percent,
};
const LABEL_WIDTH = 24;
const drawn = new Map();

function rowsOf(table, where) {
  const columns = page.tables[table];
  const fields = Object.keys(columns);
  const rows = [];
  columns[fields[0]].forEach((_, at) => {
    if (where.every(([field, value]) => columns[field][at] === value)) {
      rows.push(described(Object.fromEntries(fields.map((field) => [field, columns[field][at]]))));
    }
  });
  return rows;
}

function described(row) {
  for (const [kind, names] of Object.entries(page.names)) {
    row[`${kind}_name`] = names[row[`${kind}_id`] ?? row[kind]];
  }
  for (const [field, write] of Object.entries(units)) {
    const figures = [row[field], row[`${field}_low`], row[`${field}_high`]];
    row[`${field}_text`] =
      row[field] == null ? page.names.state.withheld : page.interval.replace(/\{\w*\}/g, () => write(figures.shift()));
  }
  row.net_points = row.net == null ? "" : units.net(row.net);
  return row;
}

// As many month labels as fit, at round steps, each with its year unless the one before has the same.
// A star marks a partial month, and an ellipsis the months that have no posts.
function ticks(width) {
  const perSlot = width / (page.months.at(-1)[0] + 1);
  const step = [1, 2, 3, 6, 12].find((months) => months * perSlot >= LABEL_WIDTH) ?? 12;
  const kept = { slots: [], labels: {} };
  let lastYear;
  page.months.forEach(([slot, month, label, partial], at) => {
    const afterGap = at > 0 && page.months[at - 1][0] < slot - 1;
    const clear = !kept.slots.length || (slot - kept.slots.at(-1)) * perSlot >= LABEL_WIDTH;
    if (!clear || !(afterGap || (month - 1) % step === 0)) return;
    const [name, year] = label.split(/\s/);
    if (afterGap && perSlot >= 20) {
      kept.slots.push(slot - 1);
      kept.labels[slot - 1] = ["…", ""];
    }
    kept.slots.push(slot);
    kept.labels[slot] = [partial ? `${name}*` : name, year === lastYear ? "" : year];
    lastYear = year;
  });
  return kept;
}

function vegaLiteSpec(chart, rows, width) {
  const { table, lines } = chart.usermeta;
  // A chart with a line for each city or topic has their names on its left.
  const labelRoom = lines ? Math.min(250, 0.4 * width) : 40;
  const parameters = { labelRoom, names: page.names, ticks: ticks(width - labelRoom) };
  return {
    ...chart,
    width,
    height: chart.height * (lines ? new Set(rows.map((row) => row[lines])).size : 1),
    autosize: { type: "fit-x", contains: "padding" },
    datasets: { [table]: rows },
    params: Object.entries(parameters).map(([name, value]) => ({ name, value })),
  };
}

function vegaSpec(chart, rows, width) {
  return { ...chart, width, data: [{ name: chart.usermeta.table, values: rows }, ...chart.data] };
}

function selection(element) {
  const selectors = element.closest("[data-selects]")?.querySelectorAll("select") ?? [];
  return [...selectors].map((selector) => [selector.name, Number(selector.value)]);
}

async function draw(element) {
  const room = element.clientWidth;
  const where = [...Object.entries(JSON.parse(element.dataset.where)), ...selection(element)];
  const state = JSON.stringify([room, where]);
  if (!room || element.closest("details:not([open])") || drawn.get(element)?.state === state) return;
  drawn.get(element)?.result?.finalize();
  const drawing = { state };
  drawn.set(element, drawing);

  const chart = page.charts[element.dataset.chart];
  const rows = rowsOf(chart.usermeta.table, where);
  const spec = (chart.marks ? vegaSpec : vegaLiteSpec)(chart, rows, room);
  drawing.result = await vegaEmbed(element, spec, { config: page.theme, actions: false, renderer: "svg" });
  // Let the browser paint and scroll between charts.
  await new Promise((resume) => setTimeout(resume));
}

async function refresh() {
  document.body.setAttribute("aria-busy", "true");
  for (const part of document.querySelectorAll("[data-shown-for]")) {
    part.hidden = selection(part)[0][1] !== Number(part.dataset.shownFor);
  }
  for (const element of document.querySelectorAll("[data-chart]")) {
    await draw(element).catch(console.error);
  }
  document.body.setAttribute("aria-busy", "false");
}

let queue = refresh();
for (const event of ["change", "resize", "toggle"]) {
  addEventListener(event, () => (queue = queue.then(refresh)), { capture: true });
}
