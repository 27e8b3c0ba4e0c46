// A scripted author. Its total() has a real bug, and its second and third tasks really conflict.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const BUGGY = 'items.reduce((sum, item) => sum + cents(lineTotal(item)), 0)';
const MENDED = 'cents(items.reduce((sum, item) => sum + lineTotal(item), 0))';
const ADDITIONS = {
  1: `const cents = (amount) => Math.round(amount * 100) / 100;\nexport const total = (items) => ${BUGGY};`,
  2: 'export const discounted = (amount, percent) => cents(amount * (1 - percent / 100));',
  3: "export const formatted = (amount) => '$' + amount.toFixed(2);",
  4: 'export const receipt = (items, percent) => formatted(discounted(total(items), percent));',
};

const prompt = readFileSync(0, 'utf8');
const cart = readFileSync('cart.mjs', 'utf8');
if (prompt.includes('conflict markers')) commit('Keep both sides', cart.replace(/^[<=>]{7}.*\n/gm, ''));
else if (prompt.includes('asked for rework')) commit('Round once, at the end', cart.replace(BUGGY, MENDED));
else commit('Add the function', `${cart}\n${ADDITIONS[process.env.TASKGATE_TASK]}\n`);

function commit(subject, text) {
  writeFileSync('cart.mjs', text);
  execFileSync('git', ['commit', '-qam', subject]);
  console.log(`Committed "${subject}"`);
}
