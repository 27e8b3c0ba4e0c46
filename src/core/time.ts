/** UTC with whole seconds and `+00:00`: the form in every stored record, where it is also compared as a string. */
export function timestamp(date: Date = new Date()): string {
  return `${date.toISOString().slice(0, 19)}+00:00`;
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return seconds < 10 ? `${Number(seconds.toFixed(1))}s` : `${whole}s`;
  const [major, minor] = whole < 3600 ? ['m', 's'] : ['h', 'm'];
  const count = whole < 3600 ? whole : Math.round(whole / 60);
  return `${Math.floor(count / 60)}${major}${count % 60 ? ` ${count % 60}${minor}` : ''}`;
}
