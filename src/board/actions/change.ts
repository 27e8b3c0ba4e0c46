import { call, type InputOf, type OperationName, type OutputOf } from '../data/api.ts';
import { refreshAll } from '../data/events.ts';
import { toast } from '../ui/toasts.tsx';

/** Calls an operation that changes something, and shows any warning that the command would have printed. */
export async function change<Name extends OperationName>(
  workspace: string | undefined,
  name: Name,
  input: InputOf<Name>,
  confirmation?: string,
): Promise<OutputOf<Name>> {
  const notices: string[] = [];
  try {
    const output = await call(workspace, name, input, (text) => notices.push(text));
    if (confirmation) toast(confirmation);
    return output;
  } finally {
    if (notices.length > 0) toast(notices.join('\n'), 'notice');
    refreshAll();
  }
}
