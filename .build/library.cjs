// What `import … from 'taskgate'` loads.
const library = require('./taskgate.cjs').part('whole', 'library');

exports.taskgate = library.taskgate;
exports.operations = library.operations;
exports.TaskgateError = library.TaskgateError;
