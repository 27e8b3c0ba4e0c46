import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { issueProjectToken, removeProjectToken } from '../../access/project-tokens.ts';
import { TaskgateError } from '../../core/errors.ts';
import { described, optional } from '../../core/schema.ts';
import { slugify } from '../../tasks/create.ts';
import { createProject } from '../../tasks/projects.ts';
import { asSectionText, singleLine } from '../../tasks/sections.ts';
import { workspaceOrNew } from '../../workspace/workspace.ts';
import { filled, line, MAX_PROSE } from '../backlog/inputs.ts';
import { withIndexRoot } from '../backlog/scope.ts';
import { defineOperation } from '../operation.ts';
import { Project } from './project.ts';

const STATUS_PAGE = '# Status\n\n## Snapshot\n\n## Completed Work\n\n## Newly Added Outcomes\n\n## Remaining Work\n';

const Created = z.extend(Project, { dir: z.string(), token: z.optional(z.string()) });

export const create = defineOperation({
  input: z.strictObject({
    title: described(filled(), 'one line'),
    slug: optional(
      z.string().check(z.regex(/^[a-z0-9][a-z0-9_-]{0,99}$/, 'expected lower-case letters, digits, - and _')),
      "the folder's name (default: from the title)",
    ),
    summary: optional(line(MAX_PROSE), 'what the project is for'),
    status: optional(filled(100), 'default: active'),
    workflow: optional(z.enum(['delivery']), 'give its tasks ordered stages'),
    with_context: optional(z.boolean(), 'add context.md'),
    with_status: optional(z.boolean(), 'add status.md'),
    with_decisions: optional(z.boolean(), 'add decisions.md'),
    with_sources: optional(z.boolean(), 'add sources.md'),
    with_artifacts_dir: optional(z.boolean(), 'add artifacts/'),
    token: optional(z.boolean(), 'guard its changes over MCP and REST with a token (default: only if made there)'),
  }),
  output: Created,
  async run(input, context) {
    const { root } = workspaceOrNew(withIndexRoot(context));
    const slug = input.slug ?? slugify(input.title);
    if (!slug)
      throw new TaskgateError(
        'validation_error',
        'The title has no Latin letter or digit to name a folder with. Give a --slug.',
      );
    const page = [
      `${input.workflow ? '---\nworkflow: "delivery"\n---\n' : ''}# ${singleLine(input.title)}`,
      `## Status\n${asSectionText(input.status ?? 'active')}`,
      `## Summary\n${asSectionText(input.summary ?? '')}`.trimEnd(),
      '## Related Tasks\n\n## Notes\n',
    ];
    const project = createProject(root, slug, {
      'project.md': page.join('\n\n'),
      ...(input.with_context && { 'context.md': '# Context\n' }),
      ...(input.with_status && { 'status.md': STATUS_PAGE }),
      ...(input.with_decisions && { 'decisions.md': '# Decisions\n' }),
      ...(input.with_sources && { 'sources.md': '# Sources\n' }),
      ...(input.with_artifacts_dir && { artifacts: null }),
    });
    const made: z.output<typeof Created> = { ...project, dir: dirname(join(root, project.path)) };
    if (input.token ?? context.caller) {
      const token = await issueProjectToken(root, slug);
      // A command prints only the folder.
      if (input.token) context.report?.({ kind: 'event', text: `Its token, shown only now: ${token}` });
      return { ...made, token };
    }
    // An earlier project of this name may have been deleted by hand.
    await removeProjectToken(root, slug);
    return made;
  },
});
