export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f8; --line: #d3d8df; --text: #1b2026; --dim: #57606b;
  --link: #0a58ca; --good: #116329; --bad: #b3202c; --warn: #7d5200; --mark: #fff6d6; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161b; --panel: #1b2129; --line: #363f4a; --text: #e4e9ef; --dim: #9da8b5;
    --link: #79b8ff; --good: #5fd07a; --bad: #ff8f8a; --warn: #e6b84a; --mark: #262419; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
main { max-width: 90rem; margin: auto; padding: 1rem 1.5rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: .5rem 0 .25rem; }
h2 { font-size: 1.2rem; margin: 1.75rem 0 .5rem; }
h3 { font-size: 1rem; margin: 1rem 0 .4rem; }
p { margin: .3rem 0; }
a { color: var(--link); }
nav, .controls { display: flex; flex-wrap: wrap; gap: .4rem 1.25rem; align-items: center; margin: .5rem 0; }
code, pre, .matrix tbody { font: 13px/1.4 ui-monospace, monospace; }
pre { margin: .4rem 0; padding: .6rem; max-height: 24rem; overflow: auto; white-space: pre-wrap; background: var(--page); border: 1px solid var(--line); }
small, .plain { color: var(--dim); }
th small { display: block; font-weight: 400; }
.good { color: var(--good); } .bad { color: var(--bad); } .warn { color: var(--warn); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
summary { cursor: pointer; padding: .15rem 0; }
input[type=search] { font: inherit; width: 20rem; max-width: 100%; padding: .3rem .5rem;
  background: var(--page); border: 1px solid var(--dim); }
::placeholder { color: var(--dim); }
p a { margin-left: .5rem; white-space: nowrap; }
.badge { padding: 0 .4rem; border: 1px solid; border-radius: .3rem; font: 600 12px/1.6 system-ui, sans-serif; white-space: nowrap; }
.notice, article { margin: .5rem 0; padding: .5rem .8rem; background: var(--panel); border-left: 4px solid; }
article { content-visibility: auto; contain-intrinsic-size: auto 6rem; }
article > * { color: var(--text); }
article h3 { margin: 0; }
.message { white-space: pre-wrap; }
.scroller { max-height: 80vh; overflow: auto; border: 1px solid var(--line); }
table { width: 100%; border-spacing: 0; }
th, td { padding: .3rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line); }
thead th { position: sticky; top: 0; z-index: 1; background: var(--panel); }
tbody th { font-weight: 400; }
.group th, .group td { background: var(--panel); font-weight: 600; }
.indented { padding-left: 1.75rem; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.summary tbody th { min-width: 14rem; }
.matrix { table-layout: fixed; min-width: calc(27rem + var(--columns) * 13rem); }
.matrix thead th:first-child { width: 27rem; }
.matrix tr { background: var(--page); }
.matrix tr.differs { background: var(--mark); }
@media (min-width: 60rem) {
  .matrix tbody th { position: sticky; left: 0; background: inherit; }
  .matrix thead th:first-child { left: 0; z-index: 2; }
}
.chart .number { width: 15%; }
.chart td:last-child { width: 45%; vertical-align: middle; }
.chart svg { display: block; width: 100%; height: 14px; }
.chart rect { fill: var(--link); opacity: .6; }
.chart line { stroke: var(--text); stroke-width: 2; }
.changes { table-layout: fixed; }
.changes thead th:first-child { width: 38%; }
`;
