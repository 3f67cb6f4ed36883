'use strict';

const { codedError } = require('node/errors');

const error = (code, message) => codedError(Error, code, message);

module.exports = {
  alreadyFinished: (method) =>
    error('ERR_STREAM_ALREADY_FINISHED', `Cannot call ${method} after a stream was finished`),
  cannotPipe: () => error('ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'),
  destroyed: (method) => error('ERR_STREAM_DESTROYED', `Cannot call ${method} after a stream was destroyed`),
  multipleCallback: () => error('ERR_MULTIPLE_CALLBACK', 'Callback called multiple times'),
  notImplemented: (method) => error('ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`),
  nullValue: () => codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream'),
  prematureClose: () => error('ERR_STREAM_PREMATURE_CLOSE', 'Premature close'),
  pushAfterEnd: () => error('ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF'),
  unableToPipe: () => error('ERR_STREAM_UNABLE_TO_PIPE', 'Cannot pipe to a closed or destroyed stream'),
  unshiftAfterEnd: () => error('ERR_STREAM_UNSHIFT_AFTER_END_EVENT', 'stream.unshift() after end event'),
  writeAfterEnd: () => error('ERR_STREAM_WRITE_AFTER_END', 'write after end'),
};
