import { EXIT, messageOf, UserError } from '../../errors.ts';
import { agentSource } from '../../opencl/agent/source.ts';
import { checkedPrototype, type Prototype } from '../../opencl/functions.ts';
import { writeOutput } from '../output.ts';

function readPrototype(text: string): Prototype {
  try {
    return checkedPrototype(text);
  } catch (error) {
    throw new UserError(`--prototype: ${messageOf(error)}`);
  }
}

export function runAgent({ output, prototype = [] }: { output: string; prototype?: string[] }): number {
  writeOutput(output, agentSource(prototype.map(readPrototype)));
  return EXIT.clean;
}
