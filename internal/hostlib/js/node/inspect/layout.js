'use strict';

// Spreads an object's entries over lines: all on one, one on each, or in columns for a long list of short ones.

const MOST_ENTRIES_WITHOUT_COLUMNS = 6;
// Room that Node keeps free on a line, for whatever stands before the object.
const LINE_MARGIN = 10;

function fitsOnLine(printer, entries, used) {
  let length = used + entries.length;
  for (const entry of entries) {
    length += printer.options.colors ? require('node/inspect/width').withoutColors(entry).length : entry.length;
  }
  return length <= printer.options.breakLength;
}

// `compact: true` keeps the first and last entries on the lines of their brackets.
function layOutTightly(printer, shape, entries) {
  const start = shape.head === '' ? shape.open : `${shape.open} ${shape.head}`;
  if (!shape.head.includes('\n') && fitsOnLine(printer, entries, 0))
    return `${start} ${entries.join(', ')} ${shape.close}`;
  const newline = `\n${' '.repeat(printer.indent + 2)}`;
  return `${start}${start.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${shape.close}`;
}

function layOut(printer, shape, entries, depth) {
  const { compact } = printer.options;
  if (compact === true) return layOutTightly(printer, shape, entries);
  const start = shape.head === '' ? shape.open : `${shape.head} ${shape.open}`;
  let lines = entries;
  if (compact >= 1) {
    if (shape.list !== undefined && entries.length > MOST_ENTRIES_WITHOUT_COLUMNS) {
      lines = require('node/inspect/columns')(printer, entries, shape.list);
    }
    const isShallow = printer.lastDepth - depth < compact;
    const used = entries.length + printer.indent + shape.open.length + shape.head.length + LINE_MARGIN;
    if (isShallow && lines.length === entries.length && fitsOnLine(printer, entries, used)) {
      const line = `${start} ${entries.join(', ')} ${shape.close}`;
      if (!line.includes('\n')) return line;
    }
  }
  const newline = `\n${' '.repeat(printer.indent)}`;
  return `${start}${newline}  ${lines.join(`,${newline}  `)}${newline}${shape.close}`;
}

module.exports = { layOut };
