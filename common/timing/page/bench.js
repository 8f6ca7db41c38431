// Draws the charts of the benchmark page with Chart.js, from the JSON in the page.
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const page = getComputedStyle(document.body);
const titles = { cpu: "CPU", opencl: "OpenCL", cuda: "CUDA", vulkan: "Vulkan" };
const timed = report.results.filter((row) => row.verified && !row.emulated);

Chart.defaults.color = page.color;
Chart.defaults.borderColor = "#8883";
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;

const distinct = (values) => [...new Set(values)];
const colour = (backend) => page.getPropertyValue(`--${backend}`).trim() || "#9c36b5";
const painted = (backend) => ({ backgroundColor: colour(backend), borderColor: colour(backend) });
const fastest = (rows) => rows.reduce((a, b) => (a && a.seconds.min <= b.seconds.min ? a : b), null);
const short = (number) => Number(number.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 6 });

function label(backend) {
  const isSoftware = timed.some((row) => row.backend === backend && row.software);
  return (titles[backend] ?? backend) + (isSoftware ? " (software)" : "");
}

function axis(text, more = {}) {
  return { title: { display: true, text }, ...more };
}

function logAxis(text, more = {}, format = short) {
  const isDecade = (value) => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9;
  const ticks = { autoSkip: false, callback: (value) => (isDecade(value) ? format(value) : null) };
  return axis(text, { type: "logarithmic", ticks, ...more });
}

// Adds a chart to a section, or says how to get its data.
function draw(sectionId, title, config, remedy) {
  const section = document.getElementById(sectionId);
  if (!config.data.datasets.some((set) => set.data.length > 0)) {
    section.appendChild(document.createElement("p")).textContent = `Not measured in this run. ${remedy}`;
    return;
  }
  const grid = section.querySelector(".charts") ?? section.appendChild(document.createElement("div"));
  grid.className = "charts";
  const frame = grid.appendChild(document.createElement("div"));
  frame.className = "chart";
  const canvas = frame.appendChild(document.createElement("canvas"));
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", title);
  config.options.plugins = { ...config.options.plugins, title: { display: true, text: title } };
  new Chart(canvas, config);
}

function drawBackends() {
  const tuned = timed.filter((row) => row.role === "tuned");
  const shown = tuned.length > 0 ? tuned : timed;
  const operations = distinct(shown.map((row) => row.operation));
  const speed = (operation, wanted) => {
    const { lesson } = shown.find((row) => row.operation === operation);
    const rows = timed.filter((row) => row.operation === operation && row.lesson === lesson);
    const best = fastest(rows.filter(wanted));
    return best && (100 * fastest(rows).seconds.min) / best.seconds.min;
  };
  const datasets = distinct(timed.map((row) => row.backend)).map((backend) => ({
    label: label(backend),
    data: operations.map((each) => speed(each, (row) => row.backend === backend && row.role !== "peer")),
    ...painted(backend),
  }));
  if (timed.some((row) => row.library)) {
    const data = operations.map((each) => speed(each, (row) => row.library));
    datasets.push({ label: "best library", data, backgroundColor: "#a05fc8" });
  }
  const options = { scales: { y: axis("% of the fastest") } };
  draw("backends", "Speed: taller is faster", { type: "bar", data: { labels: operations, datasets }, options },
       "It needs a device that is not the emulator.");
}

// Writes each operation's name once, at the nearest place to its highest point that covers no
// point and no other name. A name that has had to move away is tied to its point by a line.
const pointNames = {
  id: "pointNames",
  afterDatasetsDraw({ ctx, canvas, data, scales, chartArea }) {
    const points = data.datasets.flatMap((set) => set.data).filter((point) => point.row)
      .map(({ x, y, row }) => ({ x: scales.x.getPixelForValue(x), y: scales.y.getPixelForValue(y), row }));
    const overlap = (a, b) =>
      Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
    const isInside = ({ x, y, width, height }) => x - width / 2 > chartArea.left && x + width / 2 < chartArea.right
      && y - height / 2 > chartArea.top && y + height / 2 < chartArea.bottom;
    const marks = points.map(({ x, y }) => ({ x, y, width: 12, height: 12 }));
    const names = [];
    Object.assign(ctx, { fillStyle: page.color, strokeStyle: "#888", lineWidth: 0.5, textAlign: "center",
                         textBaseline: "middle" });
    for (const operation of distinct(points.map((point) => point.row.operation))) {
      const top = points.filter((point) => point.row.operation === operation).sort((a, b) => a.y - b.y)[0];
      const width = ctx.measureText(operation).width + 4;
      const places = [];
      for (let rise = -150; rise <= 150; rise += 15) {
        for (const shift of [0, -1, 1]) {
          places.push({ x: top.x + shift * (width / 2 + 8), y: top.y - rise, width, height: 14,
                        distance: Math.abs(rise - 5) + 8 * Math.abs(shift) });
        }
      }
      const place = places.sort((a, b) => a.distance - b.distance)
        .find((each) => isInside(each) && ![...marks, ...names].some((other) => overlap(each, other)));
      if (!place) continue;
      names.push(place);
      ctx.fillText(operation, place.x, place.y);
      if (Math.abs(place.y - top.y) <= 15) continue;
      ctx.beginPath();
      ctx.moveTo(top.x, top.y);
      ctx.lineTo(place.x, place.y + 7 * Math.sign(top.y - place.y));
      ctx.stroke();
    }
    canvas.dataset.names = names.length;
  },
};

function drawRooflines() {
  const measured = report.hardware.filter((hardware) => hardware.ceilings.read);
  for (const { name, ceilings, routes } of measured) {
    const all = timed.filter((row) => row.flops > 0 && row.bytes > 0 && row.type === "f32");
    const headline = all.filter((row) => all.some((other) =>
      other.role === "tuned" && other.lesson === row.lesson && other.operation === row.operation));
    const point = (row) => ({ x: row.flops / row.bytes, y: row.flops / row.seconds.min / 1e9, row });
    const shapes = { tuned: "circle", cpu: "circle", solution: "triangle", yours: "rect", peer: "crossRot" };
    const datasets = routes.map(({ backend }) => {
      const rows = (headline.length > 0 ? headline : all).filter((row) => row.backend === backend);
      return { label: label(backend), data: rows.map(point), pointRadius: 5,
               pointStyle: rows.map((row) => shapes[row.role]), ...painted(backend) };
    }).filter((set) => set.data.length > 0);

    const bandwidth = Math.max(ceilings.read, ceilings.copy, ceilings.update) / 1e9;
    const peak = ceilings.f32 / 1e9;
    const xs = datasets.flatMap((set) => set.data.map(({ x }) => x));
    const [min, max] = [Math.min(0.2, ...xs) / 2, Math.max(peak / bandwidth, ...xs) * 3];
    datasets.push({
      label: `roof: ${short(bandwidth)} GB/s, ${short(peak)} GFLOP/s`,
      data: [{ x: min, y: min * bandwidth }, { x: peak / bandwidth, y: peak }, { x: max, y: peak }],
      showLine: true, pointRadius: 0, borderWidth: 2, borderColor: page.color, backgroundColor: page.color,
    });
    const describe = ({ raw }) => raw.row &&
      `${raw.row.operation}, ${titles[raw.row.backend]}, ${raw.row.name}: ${short(raw.y)} GFLOP/s`;
    const options = {
      scales: { x: logAxis("FLOP for each byte that must move", { min, max }),
                y: logAxis("GFLOP/s", { max: peak * 3 }) },
      plugins: { tooltip: { callbacks: { label: describe } },
                 subtitle: { display: true, text: "● tuned or CPU code    ▲ solution    ■ yours    ✕ library" } },
    };
    draw("roofline", name, { type: "scatter", data: { datasets }, options, plugins: [pointNames] });
    const above = datasets.flatMap((set) => set.data)
      .filter(({ x, y, row }) => row && y > Math.min(peak, x * bandwidth));
    if (above.length === 0) continue;
    document.getElementById("roofline").appendChild(document.createElement("p")).textContent =
      `Above the roof of ${name}: ${distinct(above.map(({ row }) => row.operation)).join(", ")}. ` +
      "Their rows under “Every row” say why.";
  }
  if (measured.length === 0) draw("roofline", "", { data: { datasets: [] } }, "Leave out --quick.");
}

function drawSweeps() {
  for (const operation of distinct(report.sweep.map((point) => point.operation))) {
    const points = report.sweep.filter((point) => point.operation === operation);
    const cpu = (size) => points.find((point) => point.backend === "cpu" && point.size === size).seconds;
    const line = (backend, key) => ({
      data: points.filter((point) => point.backend === backend)
                  .map((point) => ({ x: point.size, y: cpu(point.size) / point[key] })),
      showLine: true, borderWidth: 2, pointRadius: 2, ...painted(backend),
    });
    const datasets = distinct(points.map((point) => point.backend)).flatMap((backend) => [
      { label: label(backend), ...line(backend, "seconds") },
      ...(backend === "cpu" ? [] : [{ label: "", borderDash: [5, 4], ...line(backend, "seconds_with_transfers") }]),
    ]);
    const options = {
      scales: { x: logAxis("elements"), y: logAxis("speed against the best CPU code", { suggestedMax: 2 }) },
      plugins: { legend: { labels: { filter: (item) => item.text !== "" } } },
    };
    draw("sweep", operation, { type: "scatter", data: { datasets }, options });
  }
  if (report.sweep.length === 0) {
    draw("sweep", "", { data: { datasets: [] } }, "It comes from the lessons vector-ops and matmul.");
  }
}

function drawPrecision() {
  const methods = { sum_float: "float", sum_compensated: "compensated float", sum_double: "double" };
  const rows = timed.filter((row) => Object.hasOwn(methods, row.operation));
  const best = (operation, backend) =>
    fastest(rows.filter((row) => row.operation === operation && row.backend === backend));
  const bars = (value, labels = Object.values(methods)) => ({
    labels,
    datasets: distinct(rows.map((row) => row.backend)).map((backend) => ({
      label: label(backend),
      data: Object.keys(methods).map((each) => best(each, backend) && value(best(each, backend))),
      ...painted(backend),
    })),
  });
  draw("precision", "Speed", {
    type: "bar", data: bars((row) => row.bytes / row.seconds.min / 1e9), options: { scales: { y: axis("GB/s") } },
  }, "It comes from the lesson float-vs-double.");
  if (rows.length === 0) return;

  // A logarithmic axis has no zero, so an exact result is named instead.
  const isExact = (operation) => rows.every((row) => row.operation !== operation || row.error === 0);
  const labels = Object.entries(methods).map(([operation, name]) => (isExact(operation) ? `${name}: exact` : name));
  const y = logAxis("relative error", { min: 1e-10 }, (value) => value.toExponential(0));
  draw("precision", "Error", { type: "bar", data: bars((row) => row.error || null, labels), options: { scales: { y } } });
}

drawBackends();
drawRooflines();
drawSweeps();
drawPrecision();
document.body.dataset.charts = document.querySelectorAll("canvas").length;
