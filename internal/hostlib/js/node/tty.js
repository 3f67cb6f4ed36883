'use strict';

module.exports = { isatty: () => false, ...require('node/lacking').lacking('tty', 'ReadStream WriteStream') };
