// task-agent's long options, by command. A prefix is judged among these alone, so that an option of ours cannot make
// a script's abbreviation ambiguous.

const REVIEW = 'repo model application destination memory-limit dry-run foreground';
const START = `${REVIEW} runner reviewer-runner workflow sandbox-mode require-review-verdict operation assurance-config
  dev-pipeline-bin state-dir previous-state-dir review-packet retry-reason`;

export const RUNNER_OPTIONS = new Map([
  ['start', START],
  ['author', START],
  ['review', REVIEW],
  ['product-review', `${REVIEW} packet`],
  ['review-candidate', 'repo dev-pipeline-bin model'],
  ['status', ''],
  ['stop', ''],
  ['reattach', 'poll-interval'],
]);

export const QUERY_OPTIONS = new Map([
  ['trace', ''],
  ['state', ''],
  ['phases', ''],
  ['actuality', ''],
  ['admission', 'repo'],
]);

export const INDEX_OPTIONS = new Map([
  ['add', 'project trip status request-id json'],
  ['set-status', 'detail'],
  ['set-title', ''],
  ['set-projects', 'add'],
  ['set-trips', 'add'],
  ['rename', 'title'],
  ['query', 'status number project trip search since limit no-discover format'],
  ['reindex', ''],
  ['check', ''],
]);

/** Spells out each unambiguous prefix. Any other word is left for the parser to take or refuse. */
export function expandPrefixes(argv: string[], options = ''): string[] {
  const names = [...options.split(/\s+/), 'help'];
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  return argv.map((word, index) => {
    const [, prefix, value = ''] = /^--([a-z-]+)(=.*)?$/s.exec(word) ?? [];
    const [only, ...others] = prefix && index < end ? names.filter((name) => name.startsWith(prefix)) : [];
    return only && others.length === 0 ? `--${only}${value}` : word;
  });
}
