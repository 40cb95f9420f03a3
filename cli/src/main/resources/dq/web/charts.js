// Draws each element that has a data-chart attribute. Charts.java writes its JSON.
(() => {
  const HEIGHT = 170;
  const colour = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
  const compact = new Intl.NumberFormat("en", {notation: "compact", maximumSignificantDigits: 6});
  const DURATIONS = [["d", 864e5], ["h", 36e5], ["m", 6e4], ["s", 1e3], ["ms", 1]];
  const TIMES = [
    [86400 * 28, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
    [86400, "{MMM} {D}", null, null, null, null, null, null, 1],
    [60, "{HH}:{mm}", "\n{MMM} {D}", null, "\n{MMM} {D}", null, null, null, 1],
    [0.001, "{HH}:{mm}:{ss}", "\n{MMM} {D}", null, "\n{MMM} {D}", null, null, null, 1],
  ];

  // Steps that put a few labels under a chart of any span, in seconds.
  const TIME_STEPS = [[1, [1, 2, 5, 10, 15, 30]], [60, [1, 2, 5, 10, 15, 30]], [3600, [1, 2, 3, 6, 12]],
    [86400, [1, 2, 4, 7, 15, 30, 60, 90, 180, 365, 730, 1825]]].flatMap(([unit, steps]) => steps.map(step => step * unit));

  const valuesOf = chart => chart.lines.flatMap(line => line.values);

  // What the values are divided by, and the sign after them.
  function unitOf(chart) {
    if (chart.unit !== "duration") {
      return [chart.unit === "percent" ? "%" : "", 1];
    }
    const greatest = valuesOf(chart).reduce((most, value) => Math.max(most, Math.abs(value)), 1);
    return DURATIONS.find(([, size]) => greatest >= 2 * size) ?? DURATIONS.at(-1);
  }

  // A result without a value gets a point only if it is an error, at the foot.
  function drawPoints(plot, line, values) {
    const crowded = values.length > plot.width / 6;
    plot.data[0].forEach((time, i) => {
      const passed = line.statuses[i] === "pass";
      const alone = values[i - 1] == null && values[i + 1] == null;
      if (passed && (values[i] === null || (crowded && !alone))) {
        return;
      }
      const y = values[i] === null ? plot.bbox.top + plot.bbox.height : plot.valToPos(values[i], "y", true);
      plot.ctx.beginPath();
      plot.ctx.arc(plot.valToPos(time, "x", true), y, (passed ? 2.5 : 4) * devicePixelRatio, 0, 2 * Math.PI);
      plot.ctx.fillStyle = passed ? line.colour ?? colour("line") : colour(line.statuses[i]);
      plot.ctx.fill();
    });
  }

  function draw(box) {
    const chart = JSON.parse(box.dataset.chart);
    chart.lines = chart.groups ?? [chart];
    const readout = box.parentElement.querySelector("output");
    const [sign, size] = unitOf(chart);
    const signed = valuesOf(chart).some(value => value < 0);
    const whole = size === 1 && chart.unit !== "percent" && valuesOf(chart).every(value => value % 1 === 0);
    const scaled = values => values.map(value => value === null ? null : value / size);
    // Colours are functions, so that a redraw follows the colour scheme.
    const axis = {stroke: () => colour("quiet"), ticks: {show: false}, font: "11px system-ui, sans-serif"};
    const band = chart.low ? [chart.high, chart.low] : [];
    const plot = new uPlot({
      width: box.clientWidth,
      height: HEIGHT,
      padding: [8, 22, 0, 0],
      legend: {show: false},
      cursor: {y: false, drag: {x: false, y: false}},
      tzDate: time => uPlot.tzDate(new Date(time * 1000), chart.zone),
      scales: {
        x: {range: (_, first, last) => first === last ? [first - 3600, last + 3600] : [first, last]},
        y: {range: (_, least, most) => [signed ? Math.min(0, least) * 1.08 : 0, most > 0 ? most * 1.08 : 1]},
      },
      axes: [
        {...axis, grid: {show: false}, size: 34, space: 56, incrs: TIME_STEPS, values: TIMES},
        {
          ...axis,
          grid: {stroke: () => colour("rule"), width: 1},
          size: 52,
          values: (_, ticks) => ticks.map(tick => whole && tick % 1 ? "" : compact.format(tick) + sign),
        },
      ],
      series: [
        {},
        ...chart.lines.map(line => ({stroke: () => line.colour ?? colour("line"), width: 1.5, points: {show: false}})),
        ...chart.limits.map(limit => ({
          stroke: () => colour(limit.status), width: 1.25, dash: [5, 4], spanGaps: true, points: {show: false},
        })),
        ...band.map(() => ({stroke: "transparent", spanGaps: true, points: {show: false}})),
      ],
      bands: band.length ? [{series: [2 + chart.limits.length, 3 + chart.limits.length], fill: "#8883"}] : [],
      hooks: {
        draw: [self => chart.lines.forEach((line, i) => drawPoints(self, line, self.data[i + 1]))],
        setCursor: [self => { readout.textContent = chart.labels[self.cursor.idx] ?? ""; }],
      },
    }, [
      chart.times.map(time => time + chart.offset),
      ...chart.lines.map(line => scaled(line.values)),
      ...chart.limits.map(limit => scaled(limit.values)),
      ...band.map(scaled),
    ], box);

    if (chart.links[0]) {
      box.style.cursor = "pointer";
      // On the whole box, since half of the first and the last point lies outside the plot.
      box.addEventListener("click", click => {
        location.href = chart.links[plot.posToIdx(click.clientX - plot.over.getBoundingClientRect().left)];
      });
    }
    new ResizeObserver(() => plot.setSize({width: box.clientWidth, height: HEIGHT})).observe(box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(false));
  }

  document.querySelectorAll("[data-chart]").forEach(draw);

  // A live page reloads itself, but not while its reader has opened a list or selected some text.
  const seconds = document.querySelector("[data-refresh]")?.dataset.refresh;
  if (seconds) {
    setInterval(() => {
      if (!document.querySelector("details[open]") && getSelection().isCollapsed) {
        location.reload();
      }
    }, seconds * 1000);
  }
})();
