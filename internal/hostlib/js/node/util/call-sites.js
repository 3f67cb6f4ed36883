'use strict';

// util.getCallSites.
module.exports = function getCallSites(count = 10) {
  const { prepareStackTrace } = Error;
  const holder = {};
  Error.prepareStackTrace = (_error, sites) => sites;
  Error.captureStackTrace(holder);
  const sites = holder.stack;
  Error.prepareStackTrace = prepareStackTrace;
  return sites.slice(0, typeof count === 'number' ? count : undefined).map((site) => ({
    __proto__: null,
    functionName: site.getFunctionName() ?? '',
    scriptName: site.getFileName(),
    lineNumber: site.getLineNumber(),
    columnNumber: site.getColumnNumber(),
  }));
};
