/** The name that a local caller's changes are recorded under. */
export function actorIn(env: NodeJS.ProcessEnv): string {
  return env.TASKGATE_ACTOR || env.USER || env.LOGNAME || 'unknown';
}
