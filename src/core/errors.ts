/** Every error code, with its kind. The codes are public and stable; each interface maps the kinds to its own statuses. */
const ERROR_KINDS = {
  usage_error: 'invalid',
  validation_error: 'invalid',
  invalid_settings: 'invalid',
  invalid_file: 'invalid',
  ambiguous_task: 'invalid',
  too_large: 'invalid',

  workspace_not_found: 'missing',
  task_not_found: 'missing',
  project_not_found: 'missing',
  repository_not_found: 'missing',
  user_not_found: 'missing',
  not_found: 'missing',

  repository_held: 'conflict',
  already_running: 'conflict',
  already_claimed: 'conflict',
  already_invalid: 'conflict',
  revision_mismatch: 'conflict',
  duplicate_slug: 'conflict',
  name_taken: 'conflict',

  agent_unavailable: 'refused',
  reviewer_unavailable: 'refused',
  application_refused: 'refused',
  sandbox_unavailable: 'refused',
  supervision_unknown: 'refused',
  cannot_detach: 'refused',
  not_running: 'refused',
  not_launchable: 'refused',
  person_required: 'refused',
  unauthorized: 'refused',
  forbidden: 'refused',
  invalid_token: 'refused',
  not_trusted: 'refused',
  rate_limited: 'refused',
  gates_not_passed: 'refused',
  dependency_cycle: 'refused',
  invalid_transition: 'refused',
  not_ready: 'refused',
  nothing_ready: 'refused',
  wait_timeout: 'refused',
  invalid_markers: 'refused',
  unknown_remote: 'refused',

  disk_full: 'failed',
  io_error: 'failed',
  git_failed: 'failed',
  cannot_listen: 'failed',
  server_unreachable: 'failed',
  watcher_failed: 'failed',
  planning_failed: 'failed',
  processes_survived: 'failed',
  internal_error: 'failed',
} as const;

export type ErrorCode = keyof typeof ERROR_KINDS;
export type ErrorKind = (typeof ERROR_KINDS)[ErrorCode];

/** An error for users to read: the message names the cause and the next step. */
export class TaskgateError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  override readonly name = 'TaskgateError';

  /** A short command loads the engine from a second bundle, which has its own copy of this class. */
  static [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === 'TaskgateError';
  }

  get kind(): ErrorKind {
    return ERROR_KINDS[this.code];
  }

  toJSON(): { error_code: ErrorCode; message: string } {
    return { error_code: this.code, message: this.message, ...this.details };
  }
}

export function asTaskgateError(error: unknown): TaskgateError {
  if (error instanceof TaskgateError) return error;
  if (!(error instanceof Error)) return new TaskgateError('internal_error', String(error));
  if (hasCode(error, 'ENOSPC', 'EDQUOT')) {
    return new TaskgateError('disk_full', `The disk is full (${error.message}). Free some space and run it again.`);
  }
  if ('syscall' in error) {
    return new TaskgateError('io_error', `${error.message}. Check that path and its permissions, then run it again.`);
  }
  return new TaskgateError('internal_error', `This is a fault in Taskgate; please report it.\n${error.stack}`);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** Runs a file operation for which a missing file is an answer and not a fault. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}
