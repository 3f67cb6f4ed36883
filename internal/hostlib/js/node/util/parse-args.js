'use strict';

// util.parseArgs.

const { codedError } = require('node/errors');

const failure = (code, message) => codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message);

function tokenize(args, options) {
  const tokens = [];
  const longName = (letter) => Object.keys(options).find((name) => options[name].short === letter) ?? letter;
  const takesValue = (name) => Object.hasOwn(options, name) && options[name].type === 'string';
  let index = 0;
  let onlyPositionals = false;

  function addOption(name, rawName, inline) {
    const token = {
      kind: 'option',
      name,
      rawName,
      index,
      value: inline,
      inlineValue: inline === undefined ? undefined : true,
    };
    if (inline === undefined && takesValue(name) && index + 1 < args.length) {
      Object.assign(token, { value: args[++index], inlineValue: false });
    }
    tokens.push(token);
  }

  function addShortOptions(letters) {
    const name = longName(letters[0]);
    const rest = letters.slice(1);
    addOption(name, `-${letters[0]}`, takesValue(name) && rest !== '' ? rest : undefined);
    if (!takesValue(name) && rest !== '') addShortOptions(rest);
  }

  for (; index < args.length; index++) {
    const argument = args[index];
    if (onlyPositionals || argument === '-' || !argument.startsWith('-')) {
      tokens.push({ kind: 'positional', index, value: argument });
    } else if (argument === '--') {
      tokens.push({ kind: 'option-terminator', index });
      onlyPositionals = true;
    } else if (argument.startsWith('--')) {
      const [rawName, ...value] = argument.split('=');
      addOption(rawName.slice(2), rawName, value.length > 0 ? value.join('=') : undefined);
    } else {
      addShortOptions(argument.slice(1));
    }
  }
  return tokens;
}

function checkOption(token, option) {
  if (option === undefined) throw failure('UNKNOWN_OPTION', `Unknown option '${token.rawName}'`);
  const names = `${option.short ? `-${option.short}, ` : ''}--${token.name}`;
  if (option.type === 'boolean' && token.value !== undefined) {
    throw failure('INVALID_OPTION_VALUE', `Option '${names}' does not take an argument`);
  }
  if (option.type === 'string' && token.value === undefined) {
    throw failure('INVALID_OPTION_VALUE', `Option '${names} <value>' argument missing`);
  }
  if (token.inlineValue === false && /^-./.test(token.value)) {
    throw failure('INVALID_OPTION_VALUE', `Option '${token.rawName}' argument is ambiguous.`);
  }
}

module.exports = function parseArgs(config = {}) {
  const { args = process.argv.slice(2), options = {}, strict = true, allowPositionals = !strict } = config;
  const tokens = tokenize(args, options);
  const result = { values: { __proto__: null }, positionals: [], ...(config.tokens && { tokens }) };
  for (const token of tokens) {
    if (token.kind === 'positional') {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw failure('UNEXPECTED_POSITIONAL', message);
      result.positionals.push(token.value);
    } else if (token.kind === 'option') {
      const isNegated = config.allowNegative && token.name.startsWith('no-') && token.value === undefined;
      if (isNegated) token.name = token.name.slice('no-'.length);
      const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
      if (strict) checkOption(token, option);
      const value = token.value ?? !isNegated;
      result.values[token.name] = option?.multiple ? [...(result.values[token.name] ?? []), value] : value;
    }
  }
  for (const [name, option] of Object.entries(options)) {
    if (option.default !== undefined) result.values[name] ??= option.default;
  }
  return result;
};
