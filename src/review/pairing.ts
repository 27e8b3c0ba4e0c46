import type { Agent } from '../agents/agent.ts';
import { TaskgateError } from '../core/errors.ts';
import { randomId } from '../core/ids.ts';
import { timestamp } from '../core/time.ts';
import type { AssuranceChoice } from './assurance.ts';
import { type Binding, sameFamily } from './binding.ts';

export type Author = Pick<Agent, 'name' | 'family'>;

export type Pairing = {
  author: Author;
  /** The families that wrote earlier parts of this same work. None of them is independent of it. */
  earlierFamilies: string[];
  assurance: AssuranceChoice;
  /** The reviewer that the user named, if any. */
  declared: Agent | undefined;
  /** Every agent that could be chosen instead, in order of preference. */
  candidates: Agent[];
};

const ONE_VENDOR =
  'With one vendor, add this line to taskgate.yaml for a review in a fresh, read-only session:\n' +
  '  assurance: isolated_same_provider';

/** Chooses who must review an author's work, or refuses. It never settles for less than the strategy says. */
export function pairReviewer(pairing: Pairing): Binding {
  const { author, assurance, declared } = pairing;
  if (assurance.strategy === 'live_acceptance_only') {
    if (assurance.scenarios.length === 0)
      refuse('live_acceptance_only needs `live_scenarios` to pass. List their ids.');
    if (declared) refuse(`live_acceptance_only uses no reviewer, but ${declared.name} is named as one. Drop either.`);
    return newBinding(author, assurance, { live_scenarios: assurance.scenarios });
  }
  const reviewer = declared ?? firstFit(pairing);
  const objection = objectionTo(reviewer, pairing);
  if (objection) refuse(objection);
  const missing = reviewer.missing();
  if (missing)
    refuse(
      `The reviewer ${reviewer.name} is not available, so no author was started. ${missing}`,
      `${reviewer.name} is not installed`,
    );
  return newBinding(author, assurance, {
    reviewer_runner: reviewer.name,
    reviewer_family: reviewer.family,
    reviewer_source: declared ? 'declared' : 'resolved_independent_family',
  });
}

/** A declared lookup that can change nothing has no work to review. */
export function exemptLookup(author: Author, assurance: AssuranceChoice): Binding {
  return {
    ...newBinding(author, assurance, { bound: false, outcome: 'exempt' }),
    decision: 'exempt',
    classification: {
      work_class: 'read_only_lookup',
      classified_by: 'declared_read_only_lookup_with_no_observed_effects',
    },
  };
}

function firstFit(pairing: Pairing): Agent {
  const fit = pairing.candidates.find((candidate) => !objectionTo(candidate, pairing) && !candidate.missing());
  if (fit) return fit;
  const { author, assurance } = pairing;
  if (assurance.strategy === 'isolated_same_provider') {
    return refuse(`No agent of the ${author.family} family can review here. Install another, and drop \`assurance\`.`);
  }
  const unknown = unknownFamily(author);
  if (unknown) return refuse(unknown);
  return refuse(
    `No reviewer of another family than ${author.name} is installed. Install ${author.name === 'claude' ? 'Codex' : 'Claude Code'}, or name an agent with --reviewer-runner. ${ONE_VENDOR}`,
    `no reviewer for ${author.name} is installed`,
  );
}

function objectionTo(reviewer: Agent, { author, earlierFamilies, assurance, declared }: Pairing): string | undefined {
  if (!reviewer.canReview) return `${reviewer.name} cannot be held read-only, so it never reviews. Name another.`;
  if (assurance.strategy === 'isolated_same_provider') {
    if (!declared && !sameFamily(reviewer.family, author.family)) return `${reviewer.name} is of another family.`;
  } else {
    const unknown = unknownFamily(author) ?? unknownFamily(reviewer);
    if (unknown) return unknown;
    if ([author.family, ...earlierFamilies].some((family) => sameFamily(family, reviewer.family))) {
      return `The reviewer ${reviewer.name} is of the ${reviewer.family} family, and so is an author of this work. Name another with --reviewer-runner. ${ONE_VENDOR}`;
    }
  }
  return undefined;
}

function unknownFamily({ name, family }: Author): string | undefined {
  if (family !== 'unknown') return undefined;
  return `The agent ${name} has no \`family\` in taskgate.yaml, so a review cannot be shown to be independent. Add one.`;
}

function newBinding(author: Author, assurance: AssuranceChoice, pair: Partial<Binding['pair']>): Binding {
  return {
    admission_id: randomId(),
    evaluated_at: timestamp(),
    decision: 'admitted',
    assurance_strategy: assurance.strategy,
    assurance_source: assurance.source,
    classification: { work_class: 'material' },
    pair: { author_runner: author.name, author_family: author.family, bound: true, outcome: 'bound', ...pair },
  };
}

function refuse(message: string, outage?: string): never {
  throw reviewerRefusal(message, outage);
}

/** `outage` names the defect, where the machine is at fault and not the request. */
export type ReviewerRefusal = TaskgateError & { outage?: string | undefined };

export function reviewerRefusal(message: string, outage: string | undefined): ReviewerRefusal {
  return Object.assign(new TaskgateError('reviewer_unavailable', message), { outage });
}
