// `npm start` is the demo; `npm start -- ARGS` is `taskgate run ARGS` in the folder where it was typed.
import taskgate from '../dist/taskgate.cjs';

const args = process.argv.slice(2);
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, Infinity, ...(args.length > 0 ? ['run', ...args] : ['demo']));
taskgate.main();
