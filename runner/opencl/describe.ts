/** Calls in words, for messages. */
import { describeCallShape, type CallName } from './query-calls.ts';
import { withoutHash } from '../core/evidence.ts';
import { argumentsOf, symbolOf, type Argument, type Step } from './recipe.ts';

const LONGEST_TEXT = 40;

function describeArgument(argument: Argument): string {
  if (typeof argument !== 'object' || argument === null) return String(argument ?? 'NULL');
  if ('ref' in argument) return withoutHash(symbolOf(argument));
  if ('text' in argument)
    return argument.text.length > LONGEST_TEXT ? '"..."' : JSON.stringify(argument.text);
  if ('hex' in argument) return 'bytes';
  if ('out' in argument) return `&${argument.out}`;
  const fields = 'of' in argument ? argument.of : argument.struct.map(([, value]) => value);
  return `{${fields.map(describeArgument).join(', ')}}`;
}

/** With `call`, a query's last three arguments are shown too. */
export function describeStep(step: Step, call?: string, dataSize = 0): string {
  const args = argumentsOf(step).map(describeArgument);
  if ('ask' in step) {
    args[step.args.length] = step.query;
    if (call) args.push(describeCallShape(call as CallName, dataSize));
  }
  return `${step.call}(${args.join(', ')})`;
}
