/** A list is typed one item at a time, so its flag is in the singular. */
const LISTS = /^(repos|checks|projects|trips|(remove_)?labels)$/;

/** What an input field is called on the command line, unless a command has a name of its own for it. */
export function flagOf(field: string): string {
  return `--${(LISTS.test(field) ? field.slice(0, -1) : field).replaceAll('_', '-')}`;
}
