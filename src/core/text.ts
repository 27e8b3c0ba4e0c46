/** Removes control characters, so that text from a task or an agent cannot drive the reader's terminal. */
export function printable(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this removes
  return text.replace(/\x1b\[[0-9;?]*[a-zA-Z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, '');
}

export function oneLine(text: string, width = 200): string {
  const line = text
    .slice(0, width * 8)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > width ? `${line.slice(0, width - 1)}…` : line;
}

export function plural(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Quotes a word for a command that we tell the user to type. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** YAML takes only spaces in an indent or after a key, where editors and web pages put tabs and no-break spaces. */
export function withPlainSpaces(yaml: string): string {
  return yaml.replace(/^[ \t\u00a0]*(?:[\w-]+:\u00a0|-\u00a0)?/gm, (start) =>
    start.replaceAll('\t', '  ').replaceAll('\u00a0', ' '),
  );
}
