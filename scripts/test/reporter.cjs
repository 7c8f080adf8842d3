const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

/** The spec reporter, which also leaves its counts in the file that the `counts` option names. */
module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync(options.reporterOption.counts, JSON.stringify(runner.stats)));
  }
};
