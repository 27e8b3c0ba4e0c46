// `npm start` is the demo; `npm start -- ARGS` is `taskgate run ARGS` in the folder where it was typed.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const command = require.resolve('../dist/taskgate.cjs');
const args = process.argv.slice(2);
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(1, Infinity, command, ...(args.length > 0 ? ['run', ...args] : ['demo']));
require(command);
