/**
 * What a process may write. Everything else is readable and not writable, but for a temporary folder. Paths are real,
 * absolute and exist. Where one lies inside another, the deeper one decides. No listed path can be renamed or removed.
 */
export type Confinement = { writable: string[]; readOnly: string[] };
