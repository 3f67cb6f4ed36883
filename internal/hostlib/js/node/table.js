'use strict';

// console.table.

const inspect = require('node/inspect');
const { widthOf } = require('node/inspect/width');

const isObject = (value) => value !== null && (typeof value === 'object' || typeof value === 'function');

function cell(value) {
  const isWide = typeof value === 'object' && value !== null && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

// Each column is an array: its heading, then a cell or a hole for each row.
function draw(columns) {
  const widths = columns.map((column) => column.reduce((widest, text) => Math.max(widest, widthOf(text)), 0));
  const rule = (left, middle, right) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const pad = (text, width) => text + ' '.repeat(width - widthOf(text));
  const [heading, ...rows] = columns[0].map(
    (_, row) => `│ ${columns.map((column, index) => pad(column[row] ?? '', widths[index])).join(' │ ')} │`,
  );
  return [rule('┌', '┬', '┐'), heading, rule('├', '┼', '┤'), ...rows, rule('└', '┴', '┘')].join('\n');
}

function collectionColumns(items, isKeyed) {
  const index = ['(iteration index)', ...items.map((_, row) => `${row}`)];
  if (!isKeyed) return [index, ['Values', ...items.map(cell)]];
  return [index, ['Key', ...items.map(([key]) => cell(key))], ['Values', ...items.map(([, value]) => cell(value))]];
}

function recordColumns(data, wanted) {
  const rows = Object.keys(data);
  const byName = Object.create(null);
  const values = ['Values'];
  rows.forEach((rowName, row) => {
    const record = data[rowName];
    if (!isObject(record) && wanted === undefined) {
      values[row + 1] = cell(record);
      return;
    }
    for (const name of wanted ?? Object.keys(record)) {
      byName[name] ??= [`${name}`];
      if (isObject(record) && Object.hasOwn(record, name)) byName[name][row + 1] = cell(record[name]);
    }
  });
  return [['(index)', ...rows], ...Object.values(byName), ...(values.length > 1 ? [values] : [])];
}

module.exports = function table(data, wanted) {
  const kind = binding.kindOf(data);
  if (kind === 'Map' || kind === 'Set') return draw(collectionColumns([...data], kind === 'Map'));
  if (kind.endsWith('Iterator')) return draw(collectionColumns(binding.peekIterator(data), false));
  return draw(recordColumns(data, wanted));
};
