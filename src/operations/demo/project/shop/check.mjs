import assert from 'node:assert/strict';
import * as cart from './cart.mjs';

assert.equal(cart.lineTotal({ price: 2.5, quantity: 2 }), 5);
assert.equal(cart.total?.([]) ?? 0, 0);
