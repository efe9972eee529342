export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --sunk: #f3f3f0; --line: #e2e2dc; --edge: #8b8d92; --text: #1d2025; --soft: #5f646d;
  --good: #17693f; --warn: #865400; --bad: #b3261e; --info: #3150b5;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'Liberation Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111317; --card: #1a1d23; --sunk: #22262d; --line: #2f343d; --edge: #7d8590; --text: #e7e9ed; --soft: #a0a7b2;
    --good: #62cf92; --warn: #e9b659; --bad: #ff8f87; --info: #97b0ff;
  }
}
* { box-sizing: border-box; }
html { scroll-padding-top: 4rem; }
body {
  margin: 0; background: var(--page); color: var(--text); overflow-wrap: break-word;
  font: 15px/1.5 system-ui, -apple-system, 'Segoe UI', Roboto, 'PingFang SC', 'Noto Sans CJK SC', 'Microsoft YaHei', sans-serif;
}
main, nav > div, body > footer { max-width: 72rem; margin: 0 auto; padding: 0 1.25rem; }
body > footer { padding-block: 2rem 3rem; color: var(--soft); font-size: 13px; }
nav { position: sticky; top: 0; z-index: 1; background: var(--card); border-bottom: 1px solid var(--line); }
nav > div { display: flex; align-items: center; gap: 0.25rem; height: 3.25rem; overflow-x: auto; white-space: nowrap; }
nav h1 { margin: 0 auto 0 0; padding-right: 1rem; font-size: 17px; letter-spacing: -0.01em; }
nav h1 span { margin-left: 0.25rem; color: var(--soft); font-weight: 400; }
nav a { padding: 0.35rem 0.65rem; border-radius: 6px; color: inherit; font-size: 14px; text-decoration: none; }
nav a:hover { background: var(--sunk); }
nav a span { margin-left: 0.35rem; color: var(--soft); font-size: 12px; }
h2 { margin: 2.25rem 0 0; font-size: 21px; letter-spacing: -0.015em; }
h3 { margin: 0 0.25rem 0 0; min-width: 0; font-size: 15px; }
.lead { margin: 0.1rem 0 1rem; color: var(--soft); }
.card { margin-bottom: 0.85rem; overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.card > header { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem; padding: 0.75rem 1rem; }
.card > .note { margin: -0.4rem 1rem 0.75rem; }
.card > header + :not(.note), .card > .note + *, .card > details { border-top: 1px solid var(--line); }
code, pre { font: 12.5px/1.55 var(--mono); }
code { overflow-wrap: anywhere; }
pre { margin: 0; padding: 0.75rem 1rem; max-height: 26rem; overflow: auto; background: var(--sunk); white-space: pre-wrap; }
.place, .note { color: var(--soft); }
.note { font-size: 13px; }
summary { padding: 0.55rem 1rem; cursor: pointer; font-size: 14px; }
td summary { padding: 0; color: var(--soft); font-size: 13px; }
summary .place { margin-left: 0.5rem; }
.good { --tone: var(--good); } .warn { --tone: var(--warn); } .bad { --tone: var(--bad); }
.info { --tone: var(--info); } .plain { --tone: var(--soft); }
.badge {
  display: inline-block; max-width: 100%; margin: 1px 3px 1px 0; padding: 0 0.5rem; border-radius: 10px;
  font-size: 12px; font-weight: 500; line-height: 20px;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent);
}
.scroll { min-width: 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 0.5rem 0.5rem 0.5rem 1rem; text-align: left; vertical-align: baseline; }
th { color: var(--soft); font-size: 12px; font-weight: 500; white-space: nowrap; }
td { border-top: 1px solid var(--line); }
.flow { display: flex; flex-wrap: wrap; gap: 1px; background: var(--line); }
.flow > .scroll { flex: 1 1 32rem; background: var(--card); }
figure {
  flex: 1 1 auto; min-width: 0; margin: 0; padding: 1rem; overflow-x: auto; text-align: center;
  background: radial-gradient(var(--line) 1px, transparent 1px) 0 0 / 16px 16px var(--card);
}
svg { max-width: 100%; height: auto; }
svg text { fill: var(--text); font-size: 13px; font-weight: 600; text-anchor: middle; dominant-baseline: central; }
svg text.detail, .edge text { fill: var(--soft); font-size: 11px; font-weight: 400; }
.node rect { fill: color-mix(in srgb, var(--tone) 8%, var(--card)); stroke: var(--tone); stroke-width: 1.25; }
.edge path { fill: none; stroke: var(--edge); stroke-width: 1.25; }
.edge.aside path { stroke-dasharray: 4 3; }
.edge rect { fill: var(--card); }
marker path { fill: var(--edge); }
.hosts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 20rem), 1fr)); gap: 0 0.85rem; }
.usage { padding: 0.75rem 1rem; }
.usage ul { margin: 0.5rem 0 0; padding: 0; list-style: none; }
.usage li, .figures { display: flex; justify-content: space-between; gap: 1rem; }
.usage li > :last-child { white-space: nowrap; }
.meter { height: 6px; margin: 0.25rem 0 0.5rem; overflow: hidden; border-radius: 3px; background: var(--line); }
.meter div { height: 100%; background: var(--tone); }
.stages { padding: 0.75rem 1rem 0; }
.timeline { margin: 0; padding: 0.75rem 1rem; list-style: none; font-size: 14px; }
.timeline li { position: relative; display: flex; justify-content: space-between; gap: 0 1rem; padding: 0.2rem 0 0.2rem 1.4rem; }
.timeline li > div { min-width: 0; }
.timeline li::before { content: ''; position: absolute; left: 4px; top: 1rem; bottom: -1rem; width: 1px; background: var(--line); }
.timeline li:last-child::before { content: none; }
.timeline li::after { content: ''; position: absolute; left: 0; top: 0.6rem; width: 9px; height: 9px; border-radius: 50%; background: var(--tone); }
time { color: var(--soft); font: 12px/21px var(--mono); white-space: nowrap; }
@media (min-width: 761px) { #policy :is(td:nth-child(2), td:nth-child(3)) { width: 32%; } .card > header .place { margin-left: auto; } }
@media (max-width: 760px) {
  main, nav > div, body > footer { padding-inline: 0.75rem; }
  nav h1 span, nav a span, thead { display: none; }
  nav > div { gap: 0; }
  nav h1 { padding-right: 0.5rem; }
  nav a { padding-inline: 0.4rem; }
  table, tbody, tr { display: block; }
  tr { padding: 0.5rem 1rem; }
  tr + tr { border-top: 1px solid var(--line); }
  td { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr); align-items: baseline; padding: 0.1rem 0; border: 0; }
  td::before { content: attr(data-label); color: var(--soft); font-size: 12px; }
  td:has(> div:empty) { display: none; }
  .timeline li { flex-direction: column; }
}
@media print { nav { position: static; } .card { break-inside: avoid; } }
`;
