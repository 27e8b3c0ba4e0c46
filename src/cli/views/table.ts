export type Row = [label: string, value: string | false | null | undefined];

/** Labels and values in two columns. A row with no value is left out. */
export function table(rows: Row[]): string {
  const shown = rows.filter((row): row is [string, string] => !!row[1]);
  const width = Math.max(...shown.map(([label]) => label.length)) + 4;
  return shown
    .map(([label, value]) => `  ${label}`.padEnd(width) + value.replaceAll('\n', `\n${' '.repeat(width)}`))
    .join('\n');
}
