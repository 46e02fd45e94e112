/** The pages are whole without it. It keeps one up to date in place, and reads out a chart under the pointer. */
export const LIVE_SCRIPT = `
const PERIOD_MS = 2000;
const [main, live, offline, cursor] = ["main", "live", "offline", "cursor"].map((id) => document.getElementById(id));
let timer, asking, pointed;

// Only what differs is touched, so that the scroll, a selection and what was typed all stay.
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data === fresh.data || (old.data = fresh.data));
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((child, index) => (olds[index] ? patch(olds[index], child) : old.append(child)));
  for (const child of olds.slice(news.length)) child.remove();
}

function show(page) {
  // Rows change places, and the focus belongs with its pod.
  const focused = document.activeElement?.id;
  patch(main, page.getElementById("main"));
  document.title = page.title;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  readOut();
}

function showReach(isReached) {
  offline.hidden = isReached;
  live.textContent = isReached ? "Live" : "Offline";
  document.body.classList.toggle("stale", !isReached);
}

async function refresh() {
  clearTimeout(timer);
  asking?.abort();
  // Nobody looks at a hidden tab, so nothing is sampled for it.
  if (document.hidden) return;
  const own = (asking = new AbortController());
  try {
    const response = await fetch(location.href, { signal: AbortSignal.any([own.signal, AbortSignal.timeout(10000)]) });
    if (!response.ok && response.status !== 404) throw new Error(response.statusText);
    show(new DOMParser().parseFromString(await response.text(), "text/html"));
    showReach(true);
  } catch {
    if (own.signal.aborted) return;
    showReach(false);
  }
  timer = setTimeout(refresh, PERIOD_MS);
}

function goTo(url) {
  history.replaceState(null, "", url);
  refresh();
}

function readingsOf(plot) {
  const readings = JSON.parse(plot.dataset.readings ?? "[]");
  const distances = readings.map(([x]) => Math.abs(x - (pointed?.x ?? 1)));
  return { readings, nearest: distances.indexOf(Math.min(...distances)) };
}

function readOut() {
  const { readings, nearest } = pointed?.plot.isConnected ? readingsOf(pointed.plot) : { readings: [] };
  cursor.hidden = !readings[nearest];
  if (cursor.hidden) return;
  const [x, text] = readings[nearest];
  const { left, top, width, height } = pointed.plot.getBoundingClientRect();
  Object.assign(cursor.style, { left: scrollX + left + x * width + "px", top: scrollY + top + "px", height: height + "px" });
  cursor.firstChild.style.translate = -100 * x + "%";
  cursor.firstChild.textContent = text;
}

function point(plot, x) {
  pointed = plot ? { plot, x } : undefined;
  readOut();
}

addEventListener("pointermove", ({ target, clientX }) => {
  const plot = target.closest?.(".plot");
  const box = plot?.getBoundingClientRect();
  point(plot, box && (clientX - box.left) / box.width);
});
addEventListener("focusin", ({ target }) => point(target.closest?.(".plot"), 1));
addEventListener("keydown", (event) => {
  const { key, target } = event;
  const filter = document.getElementById("filter");
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (key === "/" && filter && target !== filter) filter.focus();
  else if (step && target.matches(".plot")) {
    const { readings, nearest } = readingsOf(target);
    point(target, (readings[nearest + step] ?? readings[nearest])[0]);
  } else return;
  event.preventDefault();
});
addEventListener("input", ({ target }) => {
  const url = new URL(location);
  if (target.value) url.searchParams.set("q", target.value);
  else url.searchParams.delete("q");
  goTo(url);
});
addEventListener("submit", (event) => event.preventDefault());
addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(link.href);
});
document.addEventListener("visibilitychange", refresh);

live.hidden = false;
timer = setTimeout(refresh, PERIOD_MS);
`;
