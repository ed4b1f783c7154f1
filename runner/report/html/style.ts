const BASE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f8; --line: #d3d8df; --text: #1b2026; --dim: #57606b;
  --link: #0a58ca; --good: #116329; --bad: #b3202c; --warn: #7d5200; --shade: #fff6d6; --mark: #ffdf5e; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #12161b; --panel: #1b2129; --line: #363f4a; --text: #e4e9ef; --dim: #9da8b5;
    --link: #79b8ff; --good: #5fd07a; --bad: #ff8f8a; --warn: #e6b84a; --shade: #262419; --mark: #6b5400; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
main { max-width: 90rem; margin: auto; padding: 1rem 1.5rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: .5rem 0 .25rem; }
h2 { font-size: 1.2rem; margin: 1.25rem 0 .5rem; }
h3 { font-size: 1rem; margin: 1rem 0 .4rem; }
p { margin: .3rem 0; }
a { color: var(--link); }
p > a.specification { margin-left: .5rem; white-space: nowrap; }
nav, .controls { display: flex; flex-wrap: wrap; gap: .4rem 1.25rem; align-items: center; padding: .5rem 0; }
code, pre, .calls, .result, .matrix tbody { font: 13px/1.45 ui-monospace, monospace; }
pre, .calls { margin: .4rem 0; padding: .4rem .6rem; white-space: pre-wrap; background: var(--page); border: 1px solid var(--line); }
pre { max-height: 24rem; overflow: auto; }
small, .plain { color: var(--dim); }
th small { display: block; font-weight: 400; }
mark { background: var(--mark); color: var(--text); }
.good { color: var(--good); } .bad { color: var(--bad); } .warn { color: var(--warn); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
summary { cursor: pointer; padding: .15rem 0; }
.badge { padding: 0 .4rem; border: 1px solid; border-radius: .3rem; font: 600 12px/1.6 system-ui, sans-serif; white-space: nowrap; vertical-align: .1em; }
.badge.solid.bad { background: var(--bad); border-color: var(--bad); color: var(--page); }
.notice, article { margin: .6rem 0; padding: .5rem .8rem; background: var(--panel); border-left: 4px solid; }
.message, .notice { white-space: pre-wrap; }
li > code { white-space: nowrap; }
ul { padding-left: 1.25rem; }
.indented { padding-left: 1.25rem; }
`;

const CONTROLS = `
.controls { background: var(--page); border-bottom: 1px solid var(--line); }
.controls output { font-size: 13px; }
.controls label { display: flex; gap: .4rem; align-items: center; max-width: 100%; white-space: nowrap; }
input[type=search], select { font: inherit; min-width: 0; max-width: 14rem; padding: .25rem .4rem; color: var(--text);
  background: var(--page); border: 1px solid var(--dim); }
input[type=search] { width: 19rem; max-width: none; }
::placeholder { color: var(--dim); }
.narrowed section:not(:has(.entry:not([hidden]))) { display: none; }
@media screen and (min-width: 75rem) {
  :root:has(.controls:not([hidden])) { --controls: 3.2rem; scroll-padding-top: 4rem; }
  .controls { position: sticky; top: 0; z-index: 2; height: var(--controls); flex-wrap: nowrap; }
}
`;

const FINDINGS = `
article > * { color: var(--text); }
article h3 { margin: 0 0 .3rem; }
article:target, .result:target { outline: 2px solid var(--link); }
article summary { font-size: 14px; }
h3 .specification { margin-left: .6rem; font-size: 12px; font-weight: 400; white-space: nowrap; }
.anchor { font: 12px ui-monospace, monospace; white-space: nowrap; }
.result a { color: var(--dim); text-decoration: none; }
.result a:hover { text-decoration: underline; }
.calls ol { margin: 0; padding: 0; list-style: none; }
.calls li { padding-left: 2em; text-indent: -2em; }
`;

const TABLES = `
.scroller { overflow-x: auto; }
table { width: 100%; border-spacing: 0; border: 1px solid var(--line); border-bottom: 0; }
th, td { padding: .3rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line); }
thead th, .group > * { background: var(--panel); font-weight: 600; }
tbody th { font-weight: 400; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.changes { table-layout: fixed; }
.changes thead th:first-child { width: 38%; }
.chart .number { width: 15%; }
.chart td:last-child { width: 45%; vertical-align: middle; }
.chart svg { display: block; width: 100%; height: 14px; }
.chart rect { fill: var(--link); opacity: .6; }
.chart line { stroke: var(--text); stroke-width: 2; }
`;

/** A row is a query with its answers under each other, each with its devices. A wide screen has columns for a few. */
const MATRIX = `
.matrix, .matrix tbody { display: block; }
.matrix thead { display: none; }
.matrix tr { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); border-bottom: 1px solid var(--line); }
.matrix tr > * { border: 0; }
.matrix td { grid-column: 2; }
.matrix td[data-label]::before { content: attr(data-label); display: block; color: var(--dim); font: 12px/1.4 system-ui, sans-serif; }
.one-device .matrix td[data-label]::before { display: none; }
.matrix tr:not(.differs) td:not([hidden]) ~ td { display: none; }
.matrix .differs { background: var(--shade); }
@media screen { .matrix:not(.columns) tr { content-visibility: auto; contain-intrinsic-size: auto 4rem; } }
@media screen and (min-width: 60rem) {
  .columns thead { display: block; position: sticky; top: var(--controls, 0); z-index: 1; }
  .columns tr { display: flex; }
  .columns tr > * { flex: 1 1 0; min-width: 0; }
  .columns tr > :first-child { flex: 0 0 30%; }
  .matrix.columns tr:not(.differs) td:not([hidden]) ~ td { display: block; }
  .columns td[data-label]::before { display: none; }
}
`;

const PHONE = `
@media screen and (max-width: 45rem) {
  main { padding: .5rem .6rem 2rem; }
  h1 { font-size: 1.25rem; }
  .matrix tr { display: block; }
  .matrix tr > * { display: block; }
  .matrix tbody th { padding-bottom: 0; font-weight: 600; }
  :is(.stacked, .changes, .chart), :is(.stacked, .changes, .chart) tbody { display: block; }
  :is(.stacked, .changes, .chart) thead, .stacked .none { display: none; }
  :is(.stacked, .changes, .chart) tr { display: flex; flex-wrap: wrap; border-bottom: 1px solid var(--line); }
  :is(.stacked, .changes, .chart) tr > * { border: 0; min-width: 0; }
  :is(.stacked, .changes, .chart) tr > :not(.number) { flex: 1 0 100%; padding-left: .6rem; }
  .chart .number { width: auto; }
  .group { background: var(--panel); }
  .stacked .number[data-label]::before { content: attr(data-label) " "; font-size: 12px; }
}
`;

const PAPER = `
@media print {
  :root { color-scheme: light; }
  body { font-size: 10pt; }
  main { max-width: none; padding: 0; }
  nav, .controls label, .rule { display: none; }
  code, pre, .calls, .result, .matrix tbody { font-size: 8pt; }
  pre, .scroller { max-height: none; overflow: visible; }
  details:not(.unprinted)::details-content { content-visibility: visible; }
  tr, .calls { break-inside: avoid; }
  h2, h3 { break-after: avoid; }
  .badge, .chart svg { print-color-adjust: exact; }
}
`;

export const STYLE = [BASE, CONTROLS, FINDINGS, TABLES, MATRIX, PHONE, PAPER].join('');
