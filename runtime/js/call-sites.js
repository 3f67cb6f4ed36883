'use strict';
// The frames that V8 hands to Error.prepareStackTrace.

class CallSite {
  #frame;

  constructor(frame) {
    this.#frame = frame;
  }

  getFileName() {
    return this.#frame.file;
  }

  getScriptNameOrSourceURL() {
    return this.#frame.file;
  }

  getLineNumber() {
    return this.#frame.line;
  }

  getColumnNumber() {
    return this.#frame.column;
  }

  getFunctionName() {
    return this.#frame.name.replace(/^new |^.*\./, '') || null;
  }

  getTypeName() {
    return this.isToplevel() ? null : this.#frame.name.split('.')[0];
  }

  getMethodName() {
    return this.isToplevel() ? null : this.getFunctionName();
  }

  isToplevel() {
    return !this.#frame.name.includes('.');
  }

  isConstructor() {
    return this.#frame.name.startsWith('new ');
  }

  toString() {
    return this.#frame.text;
  }
}

// Only frames of files are kept, and as in strict mode they do not give away their function or receiver.
for (const name of ['isEval', 'isNative', 'isAsync', 'isPromiseAll']) CallSite.prototype[name] = () => false;
for (const name of ['getThis', 'getFunction', 'getEvalOrigin']) CallSite.prototype[name] = () => undefined;

module.exports = (frames) => frames.map((frame) => new CallSite(frame));
