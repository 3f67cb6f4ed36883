'use strict';

// Node's modules that a trace lacks, wholly or nearly, by specifier. Importing one works, and calling
// one of its functions throws an error that names it.

const { lacking } = require('node/lacking');

const QUERIES = 'lookup lookupService Resolver getServers setServers resolve resolve4 resolve6 resolveCname resolveMx resolveNs resolveSrv resolveTxt reverse';
const CODECS = ['Deflate', 'Inflate', 'Gzip', 'Gunzip', 'DeflateRaw', 'InflateRaw', 'Unzip', 'BrotliCompress', 'BrotliDecompress', 'ZstdCompress', 'ZstdDecompress'];

function codecFunctions(Codec) {
  const name = Codec[0].toLowerCase() + Codec.slice(1);
  return `${Codec} create${Codec} ${name} ${name}Sync`;
}

const FUNCTIONS = {
  child_process: 'ChildProcess exec execFile execFileSync execSync fork spawn spawnSync',
  cluster: 'Worker setupPrimary fork disconnect on',
  dgram: 'createSocket Socket',
  dns: QUERIES,
  'dns/promises': QUERIES,
  domain: 'Domain create',
  http2: 'connect createServer createSecureServer Http2ServerRequest Http2ServerResponse',
  inspector: 'open close url Session',
  'inspector/promises': 'open close url Session',
  punycode: 'decode encode toASCII toUnicode',
  repl: 'start REPLServer',
  sqlite: 'DatabaseSync StatementSync backup',
  'stream/web': 'ReadableStream WritableStream TransformStream TextEncoderStream TextDecoderStream CompressionStream DecompressionStream',
  test: 'test it describe suite before after beforeEach afterEach run',
  tls: 'connect createServer createSecureContext checkServerIdentity Server TLSSocket',
  trace_events: 'createTracing getEnabledCategories',
  tty: 'ReadStream WriteStream',
  v8: 'getHeapSnapshot getHeapStatistics setFlagsFromString serialize deserialize writeHeapSnapshot',
  vm: 'Script createContext runInContext runInNewContext runInThisContext isContext compileFunction',
  wasi: 'WASI',
  zlib: `crc32 ${CODECS.map(codecFunctions).join(' ')}`,
};

for (const [specifier, names] of Object.entries(FUNCTIONS)) exports[specifier] = lacking(specifier, names);

exports.test = Object.assign(exports.test.test, exports.test);
exports.dns.promises = exports['dns/promises'];
exports.tty.isatty = () => false;
Object.assign(exports.cluster, { isPrimary: true, isMaster: true, isWorker: false });
for (const specifier of ['http2', 'zlib']) exports[specifier].constants = {};
