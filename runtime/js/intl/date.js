'use strict';
// Dates as en-US writes them, in UTC.

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const NAME_LENGTHS = { long: Infinity, short: 3, narrow: 1 };

const NUMERIC_DATE = { year: 'numeric', month: 'numeric', day: 'numeric' };
const NUMERIC_TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };
const DATE_STYLES = {
  full: { ...NUMERIC_DATE, month: 'long', weekday: 'long' },
  long: { ...NUMERIC_DATE, month: 'long' },
  medium: { ...NUMERIC_DATE, month: 'short' },
  short: { ...NUMERIC_DATE, year: '2-digit' },
};
const TIME_STYLES = {
  full: { ...NUMERIC_TIME, timeZoneName: 'long' },
  long: { ...NUMERIC_TIME, timeZoneName: 'short' },
  medium: NUMERIC_TIME,
  short: { hour: 'numeric', minute: 'numeric' },
};

const join = (separator, ...parts) => parts.filter(Boolean).join(separator);

function digits(value, style) {
  return style && (style === '2-digit' ? String(value % 100).padStart(2, '0') : String(value));
}

function formatDay(date, fields) {
  const weekday = fields.weekday && WEEKDAYS[date.getUTCDay()].slice(0, NAME_LENGTHS[fields.weekday]);
  const day = digits(date.getUTCDate(), fields.day);
  const year = digits(date.getUTCFullYear(), fields.year);
  if (!(fields.month in NAME_LENGTHS)) return join(', ', weekday, join('/', digits(date.getUTCMonth() + 1, fields.month), day, year));
  const month = MONTHS[date.getUTCMonth()].slice(0, NAME_LENGTHS[fields.month]);
  return join(', ', weekday, join(day ? ', ' : ' ', join(' ', month, day), year));
}

function formatTime(date, fields) {
  const hours = date.getUTCHours();
  const isTwelveHour = fields.hour12 ?? !['h23', 'h24'].includes(fields.hourCycle);
  const hour = isTwelveHour ? digits(hours % 12 || 12, fields.hour) : digits(hours, fields.hour && '2-digit');
  const minute = digits(date.getUTCMinutes(), fields.minute && '2-digit');
  const second = digits(date.getUTCSeconds(), fields.second && '2-digit');
  const fraction = String(date.getUTCMilliseconds()).padStart(3, '0').slice(0, fields.fractionalSecondDigits ?? 0);
  const half = hour && isTwelveHour && (hours < 12 ? 'AM' : 'PM');
  const zone = fields.timeZoneName && (fields.timeZoneName === 'long' ? 'Coordinated Universal Time' : 'UTC');
  return join(' ', join('.', join(':', hour, minute, second), fraction), half, zone);
}

/** `defaults` says what to show where the options ask for nothing: "date", "time", "all", or "any" for a date unless a time. */
module.exports = function formatDate(date, options, defaults) {
  const fields = { ...DATE_STYLES[options.dateStyle], ...TIME_STYLES[options.timeStyle], ...options };
  const hasDay = fields.weekday || fields.year || fields.month || fields.day;
  const hasTime = fields.hour || fields.minute || fields.second || fields.fractionalSecondDigits;
  const hasNothing = !hasDay && !hasTime;
  if (defaults === 'date' ? !hasDay : hasNothing && defaults !== 'time') Object.assign(fields, NUMERIC_DATE);
  if (defaults === 'time' ? !hasTime : hasNothing && defaults === 'all') Object.assign(fields, NUMERIC_TIME);
  return join(fields.month === 'long' ? ' at ' : ', ', formatDay(date, fields), formatTime(date, fields));
};
