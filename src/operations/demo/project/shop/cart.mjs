export function lineTotal({ price, quantity }) {
  return price * quantity;
}
