'use strict';
// Intl and toLocaleString, for en-US in UTC. A request for anything else leaves a note in the trace.

const missing = binding.requireEngine('missing');
const formatNumber = (...args) => binding.requireEngine('intl/number')(...args);
const formatDate = (...args) => binding.requireEngine('intl/date')(...args);

const LOCALE = 'en-US';

function noteSubstitutes(locales, options) {
  const [locale = LOCALE] = [locales].flat();
  if (locale !== LOCALE && locale !== 'en') binding.note(`The locale ${locale} is formatted as ${LOCALE}.`);
  if ((options.timeZone ?? 'UTC') !== 'UTC') binding.note(`The time zone ${options.timeZone} is formatted as UTC.`);
}

/** Makes a class that, like Intl's own, also works without `new`, and whose one method is bound. */
function service(name, method, body) {
  function Service(locales, options = {}) {
    noteSubstitutes(locales, options);
    return Object.create(Service.prototype, {
      [method]: { value: (...args) => body(options, ...args) },
      resolvedOptions: { value: () => ({ locale: LOCALE, timeZone: 'UTC', ...options }) },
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
    noteSubstitutes(locales, options);
    return Number.isNaN(this.getTime()) ? 'Invalid Date' : formatDate(this, options, defaults);
  };
}

const Intl = {
  Collator: service('Collator', 'compare', (options, left, right) => compare(left, right, options)),
  NumberFormat: service('NumberFormat', 'format', (options, value) => formatNumber(value, options)),
  DateTimeFormat: service('DateTimeFormat', 'format', (options, date = Date.now()) => formatDate(new Date(date), options, 'any')),
};
for (const name of ['DisplayNames', 'DurationFormat', 'ListFormat', 'Locale', 'PluralRules', 'RelativeTimeFormat', 'Segmenter']) {
  Intl[name] = missing(`Intl.${name}`);
}

// V8 loads its locale data on first use.
binding.slow();

module.exports = {
  Intl,
  compare,
  numberToLocaleString(locales, options = {}) {
    noteSubstitutes(locales, options);
    return formatNumber(this.valueOf(), options);
  },
  toLocaleString: dateMethod('all'),
  toLocaleDateString: dateMethod('date'),
  toLocaleTimeString: dateMethod('time'),
};
