// A scripted author. Its first attempt has a real bug, which it mends once a reviewer has reported it.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const BUGGY = 'items.reduce((sum, item) => sum + cents(lineTotal(item)), 0)';
const MENDED = 'cents(items.reduce((sum, item) => sum + lineTotal(item), 0))';
const FIRST_ATTEMPT = `
const cents = (amount) => Math.round(amount * 100) / 100;

export function total(items) {
  return ${BUGGY};
}
`;

if (readFileSync(0, 'utf8').includes('The reviewer asked for rework')) {
  writeFileSync('cart.mjs', readFileSync('cart.mjs', 'utf8').replace(BUGGY, MENDED));
  commit('Round the total once, at the end');
} else {
  appendFileSync('cart.mjs', FIRST_ATTEMPT);
  commit('Add total()');
}

function commit(subject) {
  execFileSync('git', ['commit', '-qam', subject]);
  console.log(`Committed "${subject}"`);
}
