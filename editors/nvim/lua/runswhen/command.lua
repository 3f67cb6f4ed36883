-- The :Runswhen command.

local server = require('runswhen.server')
local split = require('runswhen.split')
local stepper = require('runswhen.stepper')

local M = {}

local HOSTS = { 'auto', 'browser', 'node' }
local ID_PATTERNS = { '%sid=["\']([%w_-]+)', 'getElementById%(.([%w_-]+)', 'querySelector%(.#([%w_-]+)' }

--- Reads clicks (`#ring@1100`) and requests (`GET /login@100`). A page's tag is never all capitals before a path.
local function parse_inputs(words)
  local run = {}
  local index = 1
  while words[index] do
    local word, following = words[index], words[index + 1] or ''
    if word:match('^%u+$') and vim.startswith(following, '/') then
      run.requests = vim.list_extend(run.requests or {}, { { request = word .. ' ' .. following } })
      index = index + 2
    else
      run.clicks = vim.list_extend(run.clicks or {}, { word })
      index = index + 1
    end
  end
  return run
end

function M.replay(buffer, run)
  server.execute(buffer, 'replay', run, function(story)
    stepper.open(buffer, story)
  end)
end

local function run_lens(buffer)
  local row = vim.fn.line('.') - 1
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  server.request(buffer, 'textDocument/codeLens', params, function(lenses)
    local lens = vim.iter(lenses or {}):find(function(candidate)
      return candidate.range.start.line == row
    end)
    if lens then
      M.replay(buffer, lens.command.arguments[1])
    else
      server.complain('there is no lens on this line')
    end
  end)
end

--- The ids in the buffer, and the inputs that its last trace listened for.
local function known_inputs(buffer)
  local inputs = {}
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
  for _, pattern in ipairs(ID_PATTERNS) do
    for id in text:gmatch(pattern) do
      inputs['#' .. id] = true
    end
  end
  for _, button in ipairs(stepper.buttons(buffer)) do
    inputs[button.request or button.click:gsub(' ', '\\ ')] = true
  end
  return vim.tbl_keys(inputs)
end

local subcommands = {
  trace = {
    complete = known_inputs,
    run = function(buffer, words)
      M.replay(buffer, parse_inputs(words))
    end,
  },
  explore = {
    complete = known_inputs,
    run = function(buffer, words)
      M.replay(buffer, vim.tbl_extend('error', parse_inputs(words), { explore = true }))
    end,
  },
  order = {
    complete = known_inputs,
    run = function(buffer, words)
      server.execute(buffer, 'order', parse_inputs(words), function(order)
        split.write(split.open('order', buffer), vim.split(order.report, '\n', { trimempty = true }))
      end)
    end,
  },
  lens = { run = run_lens },
  host = {
    complete = function()
      return HOSTS
    end,
    run = function(buffer, words)
      server.execute(buffer, 'host', { host = words[1] }, function(answer)
        vim.notify(('runswhen assumes %s: %s'):format(answer.host, answer.reason))
      end)
    end,
  },
  stop = {
    run = function(buffer)
      server.execute(buffer, 'stop', {})
    end,
  },
  clear = {
    run = function(buffer)
      server.execute(buffer, 'clear', {})
      split.close('order')
      split.close('trace')
    end,
  },
}

local names = vim.fn.sort(vim.tbl_keys(subcommands))

function M.run(words)
  local subcommand = subcommands[words[1]]
  if subcommand then
    subcommand.run(split.source(), vim.list_slice(words, 2))
  else
    server.complain(('no command "%s". Choose from: %s'):format(words[1], table.concat(names, ', ')))
  end
end

--- Completes `lead`, the last word of `line`.
function M.complete(lead, line)
  local name = line:match('Runs%w*%s+(%S+)%s')
  local candidates = names
  if name then
    local complete = vim.tbl_get(subcommands, name, 'complete')
    candidates = complete and complete(split.source()) or {}
  end
  return vim.fn.sort(vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates))
end

return M
