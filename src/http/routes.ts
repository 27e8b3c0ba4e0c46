import type { Entry } from '../operations/operation.ts';
import { accessOf, isServed, servedOperations } from '../operations/serving/permissions.ts';
import { type OperationName, operations } from '../operations/table.ts';

export const API = '/api/v1';

/** A part of the path, such as `:task`, is the input field of that name. */
const RESOURCES: Record<string, string> = {
  'GET /me': 'whoami',
  'GET /users': 'user_list',
  'POST /users': 'user_create',
  'PATCH /users/:name': 'user_update',
  'DELETE /users/:name': 'user_revoke',
  'POST /users/:name/token': 'user_rotate_token',
  'GET /workspaces': 'workspace_list',
  'POST /workspaces': 'workspace_create',
  'POST /workspaces/:workspace/archive': 'workspace_archive',
  'PUT /workspaces/:workspace/continuous-drain': 'workspace_drain',

  'GET /tasks': 'task_list',
  'POST /tasks': 'task_create',
  'GET /tasks/:task': 'task_get',
  'PATCH /tasks/:task': 'task_update',
  'DELETE /tasks/:task': 'task_invalidate',
  'GET /tasks/:task/history': 'task_history',
  'POST /tasks/:task/notes': 'task_add_note',
  'POST /tasks/:task/links': 'task_link_artifact',
  'POST /tasks/:task/transition': 'task_transition',
  'POST /tasks/:task/claim': 'task_claim',
  'POST /tasks/:task/release': 'task_release',
  'GET /tasks/:task/dependencies': 'dependencies',
  'PUT /tasks/:task/dependencies/:blocker': 'dependency_add',
  'DELETE /tasks/:task/dependencies/:blocker': 'dependency_remove',
  'GET /tasks/:task/state': 'task_state',
  'GET /tasks/:task/phases': 'task_phases',
  'GET /tasks/:task/logs': 'run_logs',
  'GET /tasks/:task/run': 'run_status',
  'POST /tasks/:task/run': 'run_start',
  'DELETE /tasks/:task/run': 'run_stop',
  'POST /tasks/:task/submit': 'task_submit',
  'POST /tasks/:task/land': 'task_land',
  'POST /tasks/:task/reject': 'task_reject',
  'POST /tasks/:task/grants': 'project_grant',
  'GET /ready': 'task_ready',
  'POST /claims': 'task_claim',
  'GET /topology': 'topology',
  'GET /stats': 'task_stats',
  'GET /runs': 'run_list',
  'GET /drain': 'drain_status',
  'POST /drain': 'drain_start',
  'PATCH /drain': 'drain_set',
  'DELETE /drain': 'drain_stop',
  'GET /projects': 'project_list',
  'POST /projects': 'project_create',
  'GET /projects/:project': 'project_get',
  'POST /projects/:project/token': 'project_rotate_token',
};

export type Route = { method: string; path: string; operation: OperationName; serverWide: boolean };

/** The resources, and every operation under its own name. A query answers to GET as well as to POST. */
export function routes(): Route[] {
  const named = servedOperations().flatMap((name) =>
    (accessOf(name) === 'read' ? ['GET', 'POST'] : ['POST']).map((method) => [`${method} /operations/${name}`, name]),
  );
  return [...Object.entries(RESOURCES), ...named].flatMap(([route = '', operation = '']) => {
    if (!isServed(operation)) return [];
    const [method = '', path = ''] = route.split(' ');
    const { serverWide = false }: Entry = operations[operation];
    return [{ method, path, operation, serverWide }];
  });
}
