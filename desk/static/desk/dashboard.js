const COLOURS = ["#7c22ce", "#0f766e"];
const canvases = document.querySelectorAll(".plot canvas");

await document.fonts.ready; // labels are measured once
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.color = "#475569";

JSON.parse(document.querySelector("#charts").textContent).forEach(({ kind, labels, series }, index) => {
  const datasets = Object.entries(series).map(([label, data], number) => ({
    label,
    data,
    borderColor: COLOURS[number],
    backgroundColor: COLOURS[number],
    pointStyle: number ? "triangle" : "circle",
    borderWidth: kind === "line" ? 2 : 0,
    pointRadius: 2 + number,
    maxBarThickness: 18,
  }));
  const names = { grid: { display: false }, ticks: kind === "line" ? { maxTicksLimit: 5, maxRotation: 0 } : { autoSkip: false } };
  const values = { beginAtZero: true, ticks: { precision: 0, maxTicksLimit: 6 } };
  new Chart(canvases[index], {
    type: kind,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      spanGaps: true,
      indexAxis: kind === "line" ? "x" : "y",
      scales: kind === "line" ? { x: names, y: values } : { x: values, y: names },
      plugins: { legend: { display: datasets.length > 1, position: "bottom", labels: { boxWidth: 10, boxHeight: 10, usePointStyle: kind === "line" } } },
    },
  });
});
