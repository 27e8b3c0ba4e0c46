import type { OutputOf } from '../../operations/table.ts';
import { type CommandGroup, command } from '../command.ts';

const listViews = (): Promise<typeof import('../views/task-list.ts')> => import('../views/task-list.ts');
const taskViews = (): Promise<typeof import('../views/task.ts')> => import('../views/task.ts');
const graphViews = (): Promise<typeof import('../views/graph.ts')> => import('../views/graph.ts');
const reportViews = (): Promise<typeof import('../views/backlog-reports.ts')> => import('../views/backlog-reports.ts');

const revision = '--if-revision <n>';
const guards = { revision, from_state: '--from <state>' };
const criteria = '--accept <text>';
const rows = ({ tasks }: { tasks: unknown[] }): unknown[] => tasks;
const status = async (): Promise<(task: OutputOf<'task_set_status'>) => string> => (await taskViews()).statusLine;
const hasIssues = ({ issues }: { issues: string[] }): boolean => issues.length > 0;

const setLinks = (kind: 'projects' | 'trips'): CommandGroup['commands'][string] =>
  command({
    operation: 'task_attach',
    summary: `Set a task's ${kind}`,
    arguments: '<task> [paths...]',
    fixed: { kind },
    flags: { revision },
    view: async () => (task) => `${task.slug}: ${kind} = [${task[kind].map((path) => `'${path}'`).join(', ')}]`,
  });

export const backlogCommands: CommandGroup = {
  heading: 'Keep the backlog:',
  commands: {
    add: command({
      operation: 'task_create',
      arguments: '<title> [summary] [slug]',
      flags: { criteria, idempotency_key: '--request-id <key>' },
      hint: ({ title, summary }) =>
        [title, summary].every((text) => text && /^[!-~]+$/.test(text)) &&
        `note: the title is "${title}". Put quotes around a longer one.`,
      oneLine: true,
      view: async () => (task) => task.path,
    }),
    list: command({
      operation: 'task_list',
      aliases: ['query'],
      formats: ['table', 'compact', 'paths'],
      viewFlags: { '--no-discover': "accepted for task-agent's scripts; the answer is always current" },
      json: rows,
      view: async () => (await listViews()).listView,
    }),
    show: command({ operation: 'task_get', arguments: '<task>', view: async () => (await taskViews()).taskView }),
    search: command({
      operation: 'task_search',
      arguments: '<words...>',
      json: rows,
      view: async () => (await listViews()).searchView,
    }),
    edit: command({
      operation: 'task_update',
      arguments: '<task>',
      flags: { criteria, revision },
      view: async () => (await taskViews()).revisionLine,
    }),
    'set-status': command({ operation: 'task_set_status', arguments: '<task> <status>', flags: guards, view: status }),
    transition: command({ operation: 'task_transition', arguments: '<task> <to_state>', flags: guards, view: status }),
    invalidate: command({ operation: 'task_invalidate', arguments: '<task>', flags: guards, view: status }),
    'set-title': command({
      operation: 'task_set_title',
      arguments: '<task> <title>',
      flags: { revision },
      view: async () => (task) => `${task.slug}: ${task.title}`,
    }),
    'set-projects': setLinks('projects'),
    'set-trips': setLinks('trips'),
    rename: command({
      operation: 'task_rename',
      arguments: '<task> <name>',
      flags: { revision },
      view: async () => (task) => task.path,
    }),
    note: command({
      operation: 'task_add_note',
      arguments: '<task> <text>',
      view: async () => (await taskViews()).revisionLine,
    }),
    link: command({
      operation: 'task_link_artifact',
      arguments: '<task> <target>',
      view: async () => (await taskViews()).revisionLine,
    }),
    history: command({
      operation: 'task_history',
      arguments: '<task>',
      view: async () => (await taskViews()).historyView,
    }),
    stats: command({ operation: 'task_stats', view: async () => (await reportViews()).statsView }),
    check: command({
      operation: 'backlog_check',
      failed: hasIssues,
      view: async () => (await reportViews()).checkView,
    }),
    reindex: command({
      operation: 'backlog_reindex',
      failed: hasIssues,
      view: async () => (await reportViews()).reindexView,
    }),
  },
};

export const sharingCommands: CommandGroup = {
  heading: 'Order and share the work:',
  commands: {
    ready: command({
      operation: 'task_ready',
      json: rows,
      view: async () => (await listViews()).readyView,
    }),
    claim: command({
      operation: 'task_claim',
      arguments: '[task]',
      view: async () => (await taskViews()).claimLine,
    }),
    release: command({ operation: 'task_release', arguments: '<task>', view: status }),
    'dep add': command({
      operation: 'dependency_add',
      arguments: '<task> <blocker>',
      flags: { revision },
      view: async () => (await taskViews()).blockersLine,
    }),
    'dep remove': command({
      operation: 'dependency_remove',
      arguments: '<task> <blocker>',
      flags: { revision },
      view: async () => (await taskViews()).blockersLine,
    }),
    'dep list': command({
      operation: 'dependencies',
      arguments: '<task>',
      view: async () => (await graphViews()).dependenciesView,
    }),
    topology: command({
      operation: 'topology',
      view: async () => (await graphViews()).topologyView,
    }),
    graph: command({
      operation: 'graph',
      formats: ['text', 'mermaid'],
      viewFlags: { '--mermaid': 'the same as --format mermaid' },
      view: async () => (await graphViews()).graphView,
    }),
  },
};
