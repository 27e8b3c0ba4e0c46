#!/usr/bin/env node
// Runs a bundle with the bytecode saved by the build. V8 ignores bytecode from another version and compiles instead.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const own = `${__dirname}/bytecode/${process.argv[2]}`;
const has = (path) => /^[a-z_-]+$/.test(process.argv[2]) && existsSync(path);
const isShort = has(own);
const filename = `${__dirname}/${isShort ? 'short' : process.argv[2] === '_watch' ? 'watch' : 'main'}.js`;
const cachedData = readFileSync(isShort ? own : has(`${own}.main`) ? `${own}.main` : `${__dirname}/main.bytecode`);
new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require, __filename);
