'use strict';
// Intl and toLocaleString, for en-US. Any other locale is a missing API, since a wrong value would pass for right.

const missing = binding.requireEngine('missing');
const formatNumber = (...args) => binding.requireEngine('intl/number')(...args);
const formatDate = (...args) => binding.requireEngine('intl/date')(...args);

const LOCALE = 'en-US';

const unsupported = (name) => require('node/errors').unsupported(name);

/** @param {string | string[] | undefined} locales @param {object} options @param {RegExp} alike the locales that give what en-US does */
function checkLocale(locales, options, alike = /^en(-US)?$/i) {
  const [locale = LOCALE] = [locales].flat();
  // "default" is well-formed and names no locale, so it stands for the host's.
  if (!alike.test(locale) && locale !== 'default') throw unsupported(`The locale ${locale}`);
  if ((options.calendar ?? 'gregory') !== 'gregory') throw unsupported(`The calendar ${options.calendar}`);
  if ((options.numberingSystem ?? 'latn') !== 'latn') throw unsupported(`The numbering system ${options.numberingSystem}`);
}

// These languages sort as English does.
const ROOT_COLLATION = /^(en|de|it|nl|pt|fr(?!-CA))(-[a-z]{2})?$/i;

// All but these languages change case as English does.
const ROOT_CASING = /^(?!(tr|az|lt|el|hy)\b)/i;

/** The zone of a date's format where its options name none. */
const defaultZone = () => globalThis.process?.env?.TZ || 'UTC';

/** Formats a date as the clocks of its time zone show it. */
function formatInZone(date, options, defaults) {
  const zone = options.timeZone ?? defaultZone();
  if (zone.toUpperCase() === 'UTC') return formatDate(date, options, defaults);
  const offset = binding.zoneOffset(zone, date.getTime());
  if (offset === undefined) throw unsupported(`The time zone ${zone}`);
  if (options.timeZoneName || ['full', 'long'].includes(options.timeStyle)) throw unsupported(`The name of the time zone ${zone}`);
  return formatDate(new Date(date.getTime() + offset), options, defaults);
}

/** Makes a class that, like Intl's own, also works without `new`, and whose one method is bound. */
function service(name, method, body, alike) {
  function Service(locales, options = {}) {
    checkLocale(locales, options, alike);
    return Object.create(Service.prototype, {
      [method]: { value: (...args) => body(options, ...args) },
      resolvedOptions: { value: () => ({ locale: LOCALE, timeZone: defaultZone(), ...options }) },
    });
  }
  Object.assign(Service.prototype, require('node/lacking').lacking(`Intl.${name}`, 'formatToParts formatRange'));
  return Object.defineProperty(Service, 'name', { value: name });
}

function compare(left, right, { numeric, sensitivity }) {
  const keyOf = (value) => {
    let key = String(value);
    if (numeric) key = key.replace(/\d+/g, (digits) => digits.padStart(40, '0'));
    if (sensitivity === 'base' || sensitivity === 'accent') key = key.toLowerCase();
    if (sensitivity === 'base' || sensitivity === 'case') key = key.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
    return key;
  };
  return keyOf(left).localeCompare(keyOf(right));
}

function dateMethod(defaults) {
  return function (locales, options = {}) {
    checkLocale(locales, options);
    return Number.isNaN(this.getTime()) ? 'Invalid Date' : formatInZone(this, options, defaults);
  };
}

const Intl = {
  Collator: service('Collator', 'compare', (options, left, right) => compare(left, right, options), ROOT_COLLATION),
  NumberFormat: service('NumberFormat', 'format', (options, value) => formatNumber(value, options)),
  DateTimeFormat: service('DateTimeFormat', 'format', (options, date = Date.now()) => formatInZone(new Date(date), options, 'any')),
};
for (const name of ['DisplayNames', 'DurationFormat', 'ListFormat', 'Locale', 'PluralRules', 'RelativeTimeFormat', 'Segmenter']) {
  Intl[name] = missing(`Intl.${name}`);
}

// V8 loads its locale data on first use.
binding.slow();

module.exports = {
  Intl,
  compare(left, right, locales, options = {}) {
    checkLocale(locales, options, ROOT_COLLATION);
    return compare(left, right, options);
  },
  checkCasing: (locales) => checkLocale(locales, {}, ROOT_CASING),
  arrayToLocaleString(locales, options) {
    return Array.from(this, (item) => item?.toLocaleString(locales, options) ?? '').join();
  },
  numberToLocaleString(locales, options = {}) {
    checkLocale(locales, options);
    return formatNumber(this.valueOf(), options);
  },
  toLocaleString: dateMethod('all'),
  toLocaleDateString: dateMethod('date'),
  toLocaleTimeString: dateMethod('time'),
};
