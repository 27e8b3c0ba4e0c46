#!/usr/bin/env node
// Runs a bundle with the bytecode saved by the build. V8 ignores bytecode from another version and compiles instead.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const own = `${__dirname}/bytecode/${process.argv[2]}`;
const isShort = /^[a-z-]+$/.test(process.argv[2]) && existsSync(own);
const filename = `${__dirname}/${isShort ? 'short' : 'main'}.js`;
const cachedData = readFileSync(isShort ? own : `${__dirname}/main.bytecode`);
new Script(readFileSync(filename, 'latin1'), { filename, cachedData }).runInThisContext()(require, __filename);
