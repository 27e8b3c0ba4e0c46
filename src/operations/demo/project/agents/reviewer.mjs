// A scripted reviewer. It calls the new function with input that the check does not cover, and reports what it gets.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const thirds = Array(3).fill({ price: 0.333, quantity: 1 });
const TRIALS = {
  1: ['total', [thirds], 1],
  2: ['discounted', [19.99, 15], 16.99],
  3: ['formatted', [7.5], '$7.50'],
  4: ['receipt', [thirds, 10], '$0.90'],
};

const [name, args, expected] = TRIALS[process.env.TASKGATE_TASK];
const got = (await import(pathToFileURL('cart.mjs')))[name](...args);
const lines = readFileSync('cart.mjs', 'utf8').split('\n');
const line = lines.findIndex((text) => text.startsWith(`export const ${name} `)) + 1;
const summary = `${name}() gives ${got}${got === expected ? '' : `, not ${expected}`}`;

console.log(summary);
console.log(
  JSON.stringify({
    verdict: got === expected ? 'approved' : 'rework',
    criteria: [{ id: 'c1', status: got === expected ? 'PASS' : 'FAIL', evidence: `cart.mjs:${line}: ${summary}` }],
    findings: got === expected ? [] : [{ id: 'f1', severity: 'blocking', file: 'cart.mjs', line, summary }],
  }),
);
