// Usage: node relay.js '{"delayMs":10}' PROGRAM
// Stands for a network between infocheck and an agent. Once `afterBytes` have come back, the link does as `then` says.
import { spawn } from 'node:child_process';

const { delayMs = 0, afterBytes = Infinity, then, stallMs } = JSON.parse(process.argv[2]);
const agent = spawn(process.argv[3], { stdio: ['pipe', 'pipe', 'inherit'] });
const later = (action) => (delayMs ? setTimeout(action, delayMs) : action());
const setFlow = (change) => [process.stdin, agent.stdout].forEach((stream) => stream[change]());

const MISHAPS = {
  drop: () => process.exit(255),
  garble: () => process.stdout.write('Broadcast message from root\n'),
  stall() {
    setFlow('pause');
    setTimeout(() => setFlow('resume'), stallMs);
  },
};

let left = afterBytes;
process.stdin.on('data', (bytes) => later(() => agent.stdin.write(bytes)));
process.stdin.on('end', () => later(() => agent.stdin.end()));
agent.stdout.on('data', (bytes) => {
  later(() => process.stdout.write(bytes));
  if (left > 0 && (left -= bytes.length) <= 0) MISHAPS[then]();
});
