'use strict';

// Sets the short entries of a long list in columns, aiming at a block that looks square.

const { widthOf } = require('node/inspect/width');

const SEPARATOR = ', ';
const MOST_COLUMNS = 15;
// A character is about this many times as tall as it is wide.
const CHARACTER_ASPECT = 2.5;

function columnCount(printer, widths, entryCount) {
  const { breakLength, compact } = printer.options;
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  const total = widths.reduce((sum, width) => sum + width + SEPARATOR.length, 0);
  const cell = widest + SEPARATOR.length;
  const isLopsided = total / cell <= 5 && widest > 6;
  if (isLopsided || cell * 3 + printer.indent >= breakLength) return 1;
  const apparentCell = Math.max(cell - 3 - Math.sqrt(cell - total / entryCount), 1);
  const square = Math.round(Math.sqrt(CHARACTER_ASPECT * apparentCell * widths.length) / apparentCell);
  return Math.min(square, Math.floor((breakLength - printer.indent) / cell), compact * 4, MOST_COLUMNS);
}

// Returns the rows, or the entries themselves where columns would not help.
module.exports = function inColumns(printer, entries, list) {
  const cells = entries.length > printer.maxItems ? entries.slice(0, -1) : entries;
  const widths = cells.map(widthOf);
  const count = columnCount(printer, widths, entries.length);
  if (count <= 1) return entries;

  const columnWidths = [];
  widths.forEach((width, index) => {
    columnWidths[index % count] = Math.max(columnWidths[index % count] ?? 0, width);
  });
  const alignRight = entries.every((_, index) => typeof list[index] === 'number' || typeof list[index] === 'bigint');
  const rows = [];
  for (let first = 0; first < cells.length; first += count) {
    const row = cells.slice(first, first + count).map((text, column, all) => {
      const padding = ' '.repeat(columnWidths[column] - widths[first + column]);
      const isLast = column === all.length - 1;
      if (alignRight) return padding + text + (isLast ? '' : SEPARATOR);
      return isLast ? text : text + SEPARATOR + padding;
    });
    rows.push(row.join(''));
  }
  return rows.concat(entries.slice(cells.length));
};
