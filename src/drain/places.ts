import type { Repository } from '../git/repository.ts';
import type { Snapshot } from '../git/snapshot.ts';
import type { Isolation } from '../runs/records/isolation.ts';
import type { Launch } from '../runs/records/launch.ts';

export type Places = Isolation & { checkout: Repository; base: Snapshot & { head: string } };

/** For an isolated launch whose checkout has been made. */
export function placesOf({ plan, bases }: Launch): Places {
  const [checkout] = plan.repositories;
  const [base] = bases;
  if (!plan.isolation || !checkout || !base?.head) throw new Error('The launch has no private checkout.');
  return { ...plan.isolation, checkout, base: { ...base, head: base.head } };
}
