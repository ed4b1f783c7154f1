/** The value and protocol checks of a platform's or device's own queries. */
import { check, queriesOf, unsupported, type OpenclRoot } from 'infocheck';
import { judgeProtocol, protocolRule } from './protocol.ts';
import { judgeValue, valueRule } from './value.ts';

/** `covers` is the requirement that the object's core queries succeed. */
export function checkOwnQueries(root: OpenclRoot, object: 'platform' | 'device', covers: string): void {
  for (const query of queriesOf(object)) {
    check(`value/${query.name}`, valueRule(query, { covers: [covers] }), () => {
      if (query.unaskable) unsupported(query.unaskable);
      return judgeValue(root.answer(query.name), query, root);
    });
    check(`protocol/${query.name}`, protocolRule(query), async () => {
      if (query.unaskable) unsupported(query.unaskable);
      if (!root.answer(query.name).succeeded) unsupported('the query itself fails');
      judgeProtocol(await root.ask(query.name, 'protocol'), query, root);
    });
  }
}
