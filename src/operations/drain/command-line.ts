import { shellQuote } from '../../core/text.ts';
import { flagOf } from '../flags.ts';

/** The options of `drain` as they would be typed, so that advice on how to go on drops none of them. */
export function typedOptions(options: Record<string, unknown>): string[] {
  return Object.entries(options).flatMap(([field, given]) => {
    const flag = flagOf(field);
    if (given === undefined || given === false) return [];
    if (given === true) return flag;
    const unit = field === 'max_time' ? 's' : '';
    return [given].flat().map((value) => `${flag} ${shellQuote(`${value ?? 'none'}${unit}`)}`);
  });
}
