import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';

test('the demo drains its graph with one real rework and one real conflict, and says that it is scripted', async () => {
  const area = scratch();
  const { code, stderr } = await area.folder('anywhere').start(['demo'], { env: { TMPDIR: area.folder('tmp').dir } })
    .done;
  expect(stderr).toMatch(/scripted agents[\s\S]*total\(\) gives 0.99, not 1[\s\S]*conflicts with what has landed/);
  expect(code).toBe(0);

  const shop = area.folder(/cd (\S+),/.exec(stderr)[1]);
  const receipt = "import('./cart.mjs').then((cart) => console.log(cart.receipt([{ price: 10, quantity: 2 }], 25)))";
  expect(shop.sh(`node -e "${receipt}"`)).toBe('$15.00\n');
});
