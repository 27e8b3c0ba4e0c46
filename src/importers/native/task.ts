import { CONTRACT_FILE } from '../../completion/contract.ts';
import { TaskgateError } from '../../core/errors.ts';
import { timestamp } from '../../core/time.ts';
import { parseObject } from '../../store/lines.ts';
import { plainText } from '../../store/read.ts';
import { folderName } from '../../tasks/create.ts';
import type { Changes } from '../../tasks/history.ts';
import { readStamp, stamped } from '../../tasks/stamp.ts';
import { parseTaskFile, storedFields } from '../../tasks/task.ts';
import type { Files, Incoming, Place } from '../source.ts';
import { LEFT_IN_PROGRESS } from '../words.ts';

/** A task from our own export. Its files arrive byte for byte, unless its number or an edge has to change. */
export function exportedTask(folder: string, uid: string, files: Files): Incoming & { hasChecks: boolean } {
  const written = files['task.md'];
  if (typeof written !== 'string')
    throw new TaskgateError('invalid_file', 'its task.md is not UTF-8 text. Save it as UTF-8 and export again.');
  const text = plainText(written);
  const number = Number.parseInt(folder, 10);
  const { task, frontmatter } = parseTaskFile({ root: '/', id: number, folder, dir: folder }, text);

  function render(place: Place): { name: string; files: Files } {
    const { root, actor, id, blocked_by, parent = null, discovered_from = null } = place;
    const name = id === number ? folder : folderName(id, folder.replace(/^\d+-/, ''));
    const wanted = Object.entries({ id, blocked_by, parent, discovered_from, uid });
    const changed = wanted.filter(([key, to]) => `${task[key as keyof typeof task]}` !== `${to}`);
    // A task with no uid is known by its folder, so it needs one only when something else changes.
    if (changed.every(([key]) => key === 'uid')) return { name, files };

    const changes: Changes = Object.fromEntries(
      changed.map(([key, to]) => [key, { from: task[key as keyof typeof task], to }]),
    );
    const next = stamped(frontmatter, { id, slug: name, ...storedFields(root, Object.fromEntries(changed)) });
    // The record names the write that it replaces, or the history would take the last edit for one that never landed.
    const { write: follows, intact } = readStamp(text);
    const common = { at: timestamp(), write: next.write, follows };
    const records = [
      ...(follows && !intact ? [{ ...common, actor: 'unknown', kind: 'hand_edit', count: 1 }] : []),
      { ...common, actor, kind: 'edit', changes, reason: [`imported from ${folder}`, ...place.warnings].join('; ') },
    ];
    const history = [`${files['history.jsonl'] ?? ''}`.trimEnd(), ...records.map((record) => JSON.stringify(record))];
    return {
      name,
      files: { ...files, 'task.md': next.text, 'history.jsonl': `${history.filter(Boolean).join('\n')}\n` },
    };
  }

  return {
    id: `${number}`,
    title: task.title,
    native: { uid, number },
    warnings: task.status === 'in_progress' && !task.claimed_by ? [LEFT_IN_PROGRESS] : [],
    render,
    blocked_by: task.blocked_by.map(String),
    parent: task.parent?.toString(),
    discovered_from: task.discovered_from?.toString(),
    hasChecks: task.checks.length > 0 || `${parseObject(`${files[CONTRACT_FILE]}`)?.checks ?? ''}` !== '',
  };
}
