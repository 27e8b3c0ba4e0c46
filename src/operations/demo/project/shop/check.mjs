import assert from 'node:assert/strict';
import { total } from './cart.mjs';

assert.equal(total([]), 0);
assert.equal(total([{ price: 2.5, quantity: 2 }]), 5);
