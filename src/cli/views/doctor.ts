import type { View } from '../command.ts';

export const doctorView: View<'doctor'> = ({ checks }) => {
  const width = Math.max(...checks.map(({ name }) => name.length));
  return checks.map(({ name, status, detail }) => `${status.padEnd(8)} ${name.padEnd(width)}  ${detail}`).join('\n');
};
