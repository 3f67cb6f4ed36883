import { readFile, stat } from 'node:fs/promises';
import { gunzip } from 'node:zlib';

export async function loadBlob(file, callback) {
  let data;
  try {
    await stat(file);
    data = await readFile(file);
  } catch (err) {
    return callback(err);
  }
  if (!file.endsWith('.gz')) return callback(null, data);
  gunzip(data, (err, plain) => callback(err, plain));
}
