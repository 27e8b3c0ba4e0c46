#!/usr/bin/env node
// The command. Each bundle in code/ is a table of lazy modules, read with the bytecode that the build saved for it.
// V8 ignores bytecode from another version of Node, and compiles instead.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const bundles = new Map();
const pathOf = (bundle, kind) => `${__dirname}/code/${bundle}.${kind}`;
const bytecodeOf = (bundle) => pathOf(bundle, `${process.platform}-${process.arch}`);

function part(bundle, id) {
  if (!bundles.has(bundle)) {
    const [filename, bytecode] = [pathOf(bundle, 'js'), bytecodeOf(bundle)];
    // A server would keep 5 MiB of bytecode that it never runs, to start a little sooner once.
    const cachedData = process.argv[2] !== 'serve' && existsSync(bytecode) ? readFileSync(bytecode) : undefined;
    const script = new Script(readFileSync(filename).toString(), { filename, cachedData });
    bundles.set(bundle, { script, used: new Set(), parts: script.runInThisContext()(require, __filename, part) });
  }
  const { parts, used } = bundles.get(bundle);
  used.add(id);
  return parts[id]();
}

/** A frequent command has a slice: a bundle of only the modules that it usually needs. */
function main() {
  const slice = `slice-${/^[a-z_-]+$/.exec(process.argv[2] ?? '')}`;
  part(existsSync(pathOf(slice, 'js')) ? slice : 'whole', 'main');
}

module.exports = { bundles, bytecodeOf, main, part };
if (require.main === module) main();
