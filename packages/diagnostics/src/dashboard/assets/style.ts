export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0f1115);
  --card: light-dark(#fff, #171a20);
  --line: light-dark(#e3e6eb, #282d36);
  --wash: light-dark(#f1f3f6, #1f232b);
  --text: light-dark(#171a21, #e7e9ee);
  --muted: light-dark(#5f6877, #959eae);
  --accent: light-dark(#3d63dd, #7f9cff);
  --second: light-dark(#0b8793, #45c4cf);
  --good: light-dark(#147a45, #56cf8e);
  --busy: light-dark(#935a00, #f0b64e);
  --bad: light-dark(#c42b35, #ff8589);
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, "DejaVu Sans Mono", monospace;
  --gutter: max(20px, (100% - 1200px) / 2);
}
.good { --tone: var(--good); }
.busy, .going { --tone: var(--busy); }
.bad, .failing { --tone: var(--bad); }
.quiet, .abandoned { --tone: var(--muted); }
.calm, .done, .series-0, .spark { --tone: var(--accent); }
.series-1 { --tone: var(--second); }

* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body { background: var(--page); color: var(--text); font: 14px/1.5 Inter, system-ui, sans-serif; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
b { font-weight: 600; }
code, samp, kbd { font: 12.5px/1.6 var(--mono); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px; }
.muted { color: var(--muted); font-weight: 400; }
.unseen, .skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.skip { position: absolute; top: 8px; left: 8px; z-index: 2; padding: 6px 12px; background: var(--card); }

.top { background: var(--card); border-bottom: 1px solid var(--line); padding: 0 var(--gutter); }
.top nav { display: flex; align-items: center; gap: 20px; height: 52px; font-size: 13px; }
.top a { color: var(--muted); }
.top .brand { display: flex; align-items: center; gap: 9px; margin-right: auto; color: var(--text); font-size: 15px; font-weight: 600; }
.live { --tone: var(--good); display: flex; align-items: center; gap: 7px; color: var(--muted); }
.live::before, .badge::before { content: ""; flex: none; width: 7px; height: 7px; border-radius: 50%; background: var(--tone); }
.stale .live { --tone: var(--bad); }
.stale main { filter: grayscale(1); }
.offline { position: sticky; top: 0; z-index: 1; padding: 10px var(--gutter); background: var(--bad); color: var(--card); font-weight: 500; }

main { padding: 28px var(--gutter) 56px; }
main:focus-visible { outline: none; }
main > section { margin-top: 28px; }
.title { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 12px; margin-bottom: 20px; }
.title h1 { font-size: 26px; line-height: 1.25; font-weight: 600; letter-spacing: -0.02em; overflow-wrap: anywhere; }
.kicker, .facts { width: 100%; color: var(--muted); font-size: 13px; }
.facts { margin-top: 4px; }
.facts span + span::before { content: "·"; margin: 0 8px; }
.heading { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px; min-height: 32px; margin-bottom: 8px; }
.heading h2 { font-size: 15px; font-weight: 600; }
.heading > .muted { font-size: 13px; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.alone { margin-top: 48px; }
.empty { padding: 44px 24px; text-align: center; color: var(--muted); overflow-wrap: anywhere; }
.empty b { color: var(--text); }

.badge { display: inline-flex; flex: none; align-items: center; gap: 7px; color: var(--tone); font-size: 13px; font-weight: 500; }
.title .badge { padding: 2px 10px; border-radius: 12px; background: color-mix(in srgb, var(--tone) 10%, var(--card)); }
td .badge.good { color: var(--text); font-weight: 400; }

.findings > * { margin-bottom: 12px; }
.finding { overflow: hidden; border-color: color-mix(in srgb, var(--tone) 30%, var(--card)); }
.finding header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 2px 16px; padding: 11px 18px; background: color-mix(in srgb, var(--tone) 7%, var(--card)); font-size: 13px; }
.finding h3 { color: var(--tone); font-size: 14px; font-weight: 600; overflow-wrap: anywhere; }
.subject { margin-right: 10px; padding-right: 10px; border-right: 1px solid color-mix(in srgb, var(--tone) 35%, var(--card)); color: var(--text); }
.finding dl { display: grid; grid-template-columns: 64px 1fr; align-items: baseline; gap: 8px 16px; padding: 14px 18px; }
.finding dl:not(:has(dt)) { display: none; }
.finding dt { color: var(--muted); font-size: 13px; }
.finding dd { overflow-wrap: anywhere; }
.finding samp { white-space: pre-wrap; }
.notice { padding: 10px 18px; border-radius: 10px; background: color-mix(in srgb, var(--busy) 12%, var(--card)); overflow-wrap: anywhere; }
.notice a { color: inherit; text-decoration: underline; }

.charts { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 12px; }
.chart { padding: 14px 16px 10px; }
.chart h3 { color: var(--muted); font-size: 13px; font-weight: 500; }
.figures { display: flex; align-items: baseline; gap: 6px; height: 30px; line-height: 30px; font-size: 13px; white-space: nowrap; }
.figure b { font-size: 20px; letter-spacing: -0.02em; }
.figures:has(.key) { gap: 14px; }
.figure:has(.key) b { font-size: 16px; }
.key { margin-left: 5px; color: var(--tone); font-weight: 500; }
.plot { position: relative; height: 72px; margin-top: 22px; border-bottom: 1px solid var(--line); }
.plot svg { display: block; width: 100%; height: 100%; overflow: visible; }
.scale, .axis { color: var(--muted); font-size: 11px; }
.scale { position: absolute; bottom: 100%; }
.axis { display: flex; justify-content: space-between; height: 20px; padding-top: 4px; }
.blank { display: grid; place-items: center; height: 100px; margin: 8px 0 6px; border-radius: 6px; background: var(--wash); color: var(--muted); font-size: 13px; }
.grid, .line { fill: none; vector-effect: non-scaling-stroke; }
.grid { stroke: var(--line); stroke-dasharray: 2 3; }
.line { stroke: var(--tone); stroke-width: 1.5; stroke-linejoin: round; stroke-linecap: round; }
.area { fill: var(--tone); opacity: 0.1; }
.cursor { position: absolute; border-left: 1px solid var(--muted); pointer-events: none; }
.cursor output { position: absolute; bottom: 100%; padding: 2px 8px; border-radius: 6px; background: var(--text); color: var(--card); font-size: 12px; white-space: nowrap; }

.gauges { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 18px 46px; padding: 14px 16px; list-style: none; }
.gauge p { display: flex; justify-content: space-between; gap: 8px; font-size: 13px; white-space: nowrap; }
.gauge p.muted { font-size: 12px; }
.gauge svg { display: block; width: 100%; height: 12px; margin: 3px 0; overflow: visible; }
.gauge:not(.calm) b { color: var(--tone); }
.track { fill: var(--line); }
.used { fill: var(--tone); }
.busy .used, .going .bar svg { fill: light-dark(#e09a14, var(--busy)); }
.mark { stroke: var(--text); stroke-width: 2; stroke-linecap: round; }

form { position: relative; margin-left: auto; }
input { width: 220px; height: 32px; padding: 0 10px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); color: inherit; font: inherit; font-size: 13px; }
input::placeholder { color: var(--muted); }
input:focus-visible { border-radius: 8px; outline-offset: -1px; }
kbd { position: absolute; top: 6px; right: 7px; padding: 0 6px; border-radius: 4px; background: var(--wash); color: var(--muted); pointer-events: none; }
input:focus + kbd, input:not(:placeholder-shown) + kbd { display: none; }
.tabs { display: flex; flex-wrap: wrap; gap: 2px; margin-left: auto; padding: 2px; border-radius: 8px; background: var(--line); font-size: 13px; }
.tabs a { padding: 3px 12px; border-radius: 6px; color: var(--text); }
.tabs [aria-current="true"] { background: var(--card); font-weight: 500; }

table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { height: 40px; padding: 0 0 0 16px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; font-weight: 400; }
tr > :last-child { padding-right: 16px; }
thead th { height: 36px; color: var(--muted); font-size: 12px; font-weight: 500; }
thead a { color: inherit; }
[aria-sort$="ending"] a { color: var(--text); }
[aria-sort="ascending"] a::after { content: " ↑"; }
[aria-sort="descending"] a::after { content: " ↓"; }
tbody tr { border-top: 1px solid var(--line); }
tbody th, tbody th a { color: var(--text); font-weight: 500; }
.pods tbody tr:is(:hover, :focus-within) { background: var(--wash); }
.by-name { width: 24%; }
.number { text-align: right; font-size: 13px; font-variant-numeric: tabular-nums; }
thead .number { font-size: 12px; }
.measure { width: 148px; padding-right: 74px; }
.slim { width: 84px; }
.state { display: flex; align-items: center; gap: 12px; padding: 6px 0; }
.why { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; color: var(--muted); font-size: 13px; line-height: 1.35; white-space: normal; overflow-wrap: anywhere; }
.usage { display: flex; align-items: center; justify-content: end; gap: 10px; }
.spark { flex: none; width: 64px; height: 18px; overflow: visible; }
.spark .line { stroke-width: 1.25; }

.card:has(.timeline) { padding: 8px 0; }
.timeline tr { border: 0; }
.timeline :is(th, td) { height: 28px; font-size: 13px; }
.timeline th { width: 26%; }
.timeline .number { width: 96px; }
.timeline:has(.remark:not(:empty)) .number { width: 200px; }
.step { display: inline-block; }
.step::first-letter { text-transform: uppercase; }
.bar svg { display: block; width: 100%; height: 10px; border-radius: 2px; background: var(--wash); fill: var(--tone); }
.remark { margin-right: 6px; color: var(--tone); }
.done .remark { color: var(--muted); }

@media (max-width: 1080px) {
  .charts, .gauges { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .spark, .wide { display: none; }
  .measure { width: 92px; padding-right: 0; }
}
@media (max-width: 640px) {
  .charts, .gauges { grid-template-columns: minmax(0, 1fr); }
  .slim, .why, .remark { display: none; }
  .by-name, .timeline th { width: 38%; }
  .measure { width: 68px; }
  th, td { padding-left: 10px; }
  table:not(.timeline) .number { padding: 0 10px 0 0; }
  .timeline:has(.remark) td.number { width: 80px; }
  form, input { width: 100%; }
}
`;
