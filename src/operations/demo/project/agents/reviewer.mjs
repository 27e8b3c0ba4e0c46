// A scripted reviewer. It runs the candidate on a cart that the check does not cover, and reports what it gets.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const { total } = await import(pathToFileURL('cart.mjs'));
const got = total(Array(3).fill({ price: 0.333, quantity: 1 }));
const line =
  readFileSync('cart.mjs', 'utf8')
    .split('\n')
    .findIndex((text) => text.includes('reduce')) + 1;
const isRight = got === 1;
const finding = { id: 'f1', severity: 'blocking', file: 'cart.mjs', line, summary: 'Round once, after summing' };

console.log(`Three items at 0.333 come to ${got}`);
console.log(
  JSON.stringify({
    verdict: isRight ? 'approved' : 'rework',
    criteria: [{ id: 'c1', status: isRight ? 'PASS' : 'FAIL', evidence: `cart.mjs:${line} gives ${got} for 0.999` }],
    findings: isRight ? [] : [finding],
  }),
);
