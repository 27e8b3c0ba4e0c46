/** What `imported_from` says. `scope` names the backlog, since ids recur between them. */
export type Origin = { format: string; id: string; scope: string };

export function readOrigin(importedFrom: string | null | undefined): Origin | undefined {
  const [, format, id = '', scope = ''] = /^([a-z-]+):(.*)@([^@]+)$/s.exec(importedFrom ?? '') ?? [];
  return format === undefined ? undefined : { format, id, scope };
}

export function originText({ format, id, scope }: Origin): string {
  return `${format}:${id}@${scope}`;
}
