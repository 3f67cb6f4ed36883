'use strict';
// Numbers as en-US writes them.

const CURRENCY_SIGNS = { USD: '$', EUR: '€', GBP: '£', JPY: '¥', INR: '₹', KRW: '₩' };
const WHOLE_CURRENCIES = ['JPY', 'KRW'];
const COMPACT_SUFFIXES = ['', 'K', 'M', 'B', 'T'];

/** Rounds the shortest decimal form, half away from zero, and gives its digits as an integer scaled by 10 ** places. */
function scaled(magnitude, places) {
  const [mantissa, exponent = 0] = String(magnitude).split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  const shift = places + Number(exponent) - fraction.length;
  const digits = BigInt(whole + fraction);
  if (shift >= 0) return digits * 10n ** BigInt(shift);
  return (digits / 10n ** BigInt(-shift - 1) + 5n) / 10n;
}

function fractionDigits(options) {
  let [least, most] = [0, options.style === 'percent' ? 0 : 3];
  if (options.style === 'currency') least = most = WHOLE_CURRENCIES.includes(options.currency) ? 0 : 2;
  const minimum = options.minimumFractionDigits ?? Math.min(least, options.maximumFractionDigits ?? least);
  return [minimum, options.maximumFractionDigits ?? Math.max(most, minimum)];
}

function formatDecimal(magnitude, options) {
  const [minimum, maximum] = fractionDigits(options);
  const places = maximum + (options.style === 'percent' ? 2 : 0);
  const digits = String(scaled(magnitude, places)).padStart(maximum + (options.minimumIntegerDigits ?? 1), '0');
  let whole = digits.slice(0, digits.length - maximum);
  const fraction = digits.slice(whole.length).replace(/0+$/, '').padEnd(minimum, '0');
  if (options.useGrouping !== false) whole = whole.replace(/\B(?=(\d{3})+$)/g, ',');
  return fraction === '' ? whole : `${whole}.${fraction}`;
}

function formatMagnitude(magnitude, options) {
  if (magnitude === Infinity) return '∞';
  if (Number.isNaN(magnitude)) return 'NaN';
  const { maximumSignificantDigits: significant } = options;
  if (significant) return formatDecimal(Number(Number(magnitude).toPrecision(significant)), { ...options, maximumFractionDigits: 20 });
  if (options.notation !== 'compact') return formatDecimal(magnitude, options);
  if (magnitude < 1) return formatMagnitude(magnitude, { ...options, maximumSignificantDigits: 2 });
  let [short, group] = [Number(magnitude), 0];
  for (; short >= 999.5 && group < COMPACT_SUFFIXES.length - 1; group++) short /= 1000;
  return formatDecimal(short, { maximumFractionDigits: short < 10 ? 1 : 0, ...options }) + COMPACT_SUFFIXES[group];
}

module.exports = function formatNumber(input, options) {
  if (options.style === 'unit' || ['scientific', 'engineering'].includes(options.notation)) {
    throw require('node/errors').unsupported(`Intl.NumberFormat with ${options.notation ?? 'units'}`);
  }
  const value = typeof input === 'bigint' ? input : Number(input);
  const isNegative = value < 0 || Object.is(value, -0);
  let text = formatMagnitude(isNegative ? -value : value, options);
  if (options.style === 'percent') text += '%';
  if (options.style === 'currency') text = (CURRENCY_SIGNS[options.currency] ?? `${options.currency}\u00a0`) + text;
  if (isNegative) return `-${text}`;
  return options.signDisplay === 'always' ? `+${text}` : text;
};
