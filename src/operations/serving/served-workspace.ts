import type { Hosted } from '../../access/workspaces.ts';
import { TaskgateError } from '../../core/errors.ts';
import type { OperationName } from '../table.ts';
import { accessOf } from './permissions.ts';
import { strings } from './subject.ts';

/** What a workspace behind `taskgate serve` refuses, whatever the caller's role. */
export function assertWorkspaceTakes(workspace: Hosted, name: OperationName, input: Record<string, unknown>): void {
  if (workspace.archived && accessOf(name) !== 'read' && !name.endsWith('_stop'))
    throw new TaskgateError('forbidden', `The workspace ${workspace.name} is archived. Ask an admin to restore it.`);
  // The default would be the family of whoever started the server, and the work could be reviewed by its own.
  if (name === 'task_claim' && strings(input.repos).length > 0 && !input.family)
    throw new TaskgateError(
      'validation_error',
      'Say who will write the code with family, such as Claude, Codex or human.',
    );
}
