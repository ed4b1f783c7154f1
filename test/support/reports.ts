import { renderJson } from '../../runner/report/render-json.ts';

/** A report as `--json` saves it. */
export const jsonOf = (report) => Buffer.concat(renderJson(report)).toString();
