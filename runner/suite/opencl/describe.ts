/** Calls in words, for messages. */
import { describeCallShape, type CallName } from '../../backends/opencl/query-calls.ts';
import { symbolOf, type Argument, type Step } from '../../backends/opencl/recipe.ts';
import { show } from '../expect.ts';

const LONGEST_TEXT = 40;

function describeArgument(argument: Argument): string {
  if (typeof argument !== 'object' || argument === null) return String(argument ?? 'NULL');
  if ('ref' in argument) return show(symbolOf(argument));
  if ('text' in argument)
    return argument.text.length > LONGEST_TEXT ? '"..."' : JSON.stringify(argument.text);
  if ('hex' in argument) return 'bytes';
  if ('out' in argument) return `&${argument.out}`;
  const fields = 'of' in argument ? argument.of : argument.struct.map(([, value]) => value);
  return `{${fields.map(describeArgument).join(', ')}}`;
}

/** With `call`, a query's last three arguments are shown too. */
export function describeStep(step: Step, call?: string, dataSize = 0): string {
  const args = step.args.map(describeArgument);
  if ('ask' in step) {
    // Only the sub-group query has arguments after its name.
    args[args.length - (step.call.includes('SubGroup') ? 3 : 1)] = step.query;
    if (call) args.push(describeCallShape(call as CallName, dataSize));
  }
  return `${step.call}(${args.join(', ')})`;
}
