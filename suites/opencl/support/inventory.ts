/** The value and protocol checks of a platform's or device's own queries. */
import { check, queriesOf, show, unsupported, warn } from 'infocheck';
import type { Answer, OpenclRoot, Query } from 'infocheck';
import { checkSizeWithoutBuffer } from './null-buffer.ts';
import { judgeProtocol, protocolRule } from './protocol.ts';
import { judgeValue, valueRule } from './value.ts';

/** Nothing says that an answer stays the same, but applications ask once and keep it. */
function judgeRepeat(first: Answer, later: Answer, query: Query): void {
  if (query.volatile || !first.succeeded || !later.succeeded) return;
  if (first.evidence.calls?.exact?.bytes === later.evidence.calls?.exact?.bytes || !first.reportedSize)
    return;
  warn(`${first.description} was ${show(first.value)}, and later ${show(later.value)}`, first, later);
}

/** `covers` is the requirement that the object's core queries succeed. */
export function checkOwnQueries(root: OpenclRoot, object: 'platform' | 'device', covers: string): void {
  const queries = queriesOf(object);
  const refusedCalls = checkSizeWithoutBuffer(String(queries[0]?.entryPoint), () => [root, queries]);
  for (const query of queries) {
    check(`value/${query.name}`, valueRule(query, { covers: [covers] }), () => {
      if (query.unaskable) unsupported(query.unaskable);
      return judgeValue(root.answer(query.name), query, root);
    });
    check(`protocol/${query.name}`, { ...protocolRule(query), advisory: query.advisory }, async () => {
      if (query.unaskable) unsupported(query.unaskable);
      const first = root.answer(query.name);
      if (!first.succeeded) unsupported('the query itself fails');
      const later = await root.ask(query.name, 'protocol');
      judgeProtocol(later, query, root, await refusedCalls());
      judgeRepeat(first, later, query);
    });
  }
}
