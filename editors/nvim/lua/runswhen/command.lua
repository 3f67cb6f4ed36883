-- The :Runswhen command.

local record = require('runswhen.record')
local server = require('runswhen.server')
local split = require('runswhen.split')
local stepper = require('runswhen.stepper')

local M = {}

local HOSTS = { 'auto', 'browser', 'node' }
local ID_PATTERNS = { '%sid=["\']([%w_-]+)', 'getElementById%(.([%w_-]+)', 'querySelector%(.#([%w_-]+)' }

---@class runswhen.Run
---@field clicks? string[]
---@field requests? { request: string, body?: string }[]
---@field calls? string[]
---@field template? string a call for the user to fill in, in the place of each of `calls`
---@field explore? boolean

--- Reads clicks (`#ring@1100`) and requests (`GET /login@100`). A page's tag is never all capitals before a path.
---@param words string[]
---@return runswhen.Run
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

--- The trace that is under way. One that has been stopped or overtaken is not shown.
---@type table?
local pending

---@param buffer integer
---@param run runswhen.Run
function M.replay(buffer, run)
  local turn = {}
  local function finish()
    local is_wanted = pending == turn
    pending = not is_wanted and pending or nil
    return is_wanted
  end
  pending = turn
  server.execute(buffer, 'replay', run, function(story)
    if not finish() or not vim.api.nvim_buf_is_valid(buffer) then
      return
    end
    stepper.open(buffer, story, function()
      M.replay(buffer, run)
    end)
    if story.lacks then
      server.say(('A trace lacks %s. Try :Runswhen record file'):format(story.lacks), vim.log.levels.WARN)
    end
  end, finish)
end

--- Traces what a lens or a code action names, once the user has given a call its arguments.
---@param buffer integer
---@param run runswhen.Run
function M.replay_offered(buffer, run)
  if not run.template then
    return M.replay(buffer, run)
  end
  vim.ui.input({ prompt = 'Fill in the arguments: ', default = run.template }, function(call)
    if call and call ~= '' then
      M.replay(buffer, vim.tbl_extend('force', run, { calls = vim.fn['repeat']({ call }, #run.calls) }))
    end
  end)
end

---@param buffer integer
---@param run runswhen.Run
local function predict(buffer, run)
  server.execute(buffer, 'order', run, function(order)
    split.report('order', buffer, order, function()
      predict(buffer, run)
    end)
  end)
end

--- The cursor's line in a buffer, also from one of the splits.
---@param buffer integer
---@return integer
local function line_in(buffer)
  local window = buffer == vim.api.nvim_get_current_buf() and vim.fn.win_getid() or vim.fn.bufwinid(buffer)
  return vim.fn.line('.', window)
end

--- Runs the lens on the cursor's line, and asks which where there are several.
---@param buffer integer
local function run_lens(buffer)
  local row = line_in(buffer) - 1
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  server.request(buffer, 'textDocument/codeLens', params, function(all, client)
    local function run(lens)
      return lens and client:exec_cmd(lens.command, { bufnr = buffer })
    end
    local lenses = vim.tbl_filter(function(lens)
      return lens.range.start.line == row
    end, all or {})
    if #lenses == 0 then
      server.complain('there is no lens on this line')
    elseif #lenses == 1 then
      run(lenses[1])
    else
      vim.ui.select(lenses, {
        format_item = function(lens)
          return lens.command.title
        end,
      }, run)
    end
  end)
end

--- The ids in the buffer, and the inputs that its last trace listened for.
---@param buffer integer
---@return string[]
local function known_inputs(buffer)
  local inputs = {}
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
  for _, pattern in ipairs(ID_PATTERNS) do
    for id in text:gmatch(pattern) do
      inputs['#' .. id] = true
    end
  end
  for _, input in ipairs(stepper.inputs(buffer)) do
    inputs[input] = true
  end
  return vim.tbl_keys(inputs)
end

---@class runswhen.Subcommand
---@field run fun(buffer: integer, words: string[], text: string) `text` is the words as they were typed
---@field complete? fun(buffer: integer): string[]

---@param explore boolean
---@return runswhen.Subcommand
local function recording(explore)
  return {
    complete = function(buffer)
      return record.names(buffer, line_in(buffer))
    end,
    run = function(buffer, words, text)
      local request = { line = line_in(buffer), explore = explore, target = words[1] and text }
      return (request.target and record.record or record.choose)(buffer, request)
    end,
  }
end

---@type table<string, runswhen.Subcommand>
local subcommands = {
  record = recording(false),
  races = recording(true),
  request = {
    complete = stepper.inputs,
    run = function(buffer, _, text)
      local request, body = text:match('^(%a*%s*/%S*)%s*(.*)')
      M.replay(buffer, { requests = { { request = request or text, body = body } } })
    end,
  },
  call = {
    run = function(buffer, _, text)
      if text == '' then
        return server.complain('name a call of an exported function, as in :Runswhen call getUser(1)')
      end
      M.replay(buffer, { calls = { text } })
    end,
  },
  within = {
    run = function(buffer)
      server.execute(buffer, 'detail', { line = line_in(buffer) })
    end,
  },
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
      predict(buffer, parse_inputs(words))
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
    run = function()
      server.stop(pending ~= nil)
      pending = nil
    end,
  },
  clear = {
    run = function(buffer)
      server.execute(buffer, 'clear', {})
      split.close('order')
      split.close('trace')
      split.close('recording')
    end,
  },
}

local names = vim.fn.sort(vim.tbl_keys(subcommands))

---@param words string[]
---@param text string
function M.run(words, text)
  local subcommand = subcommands[words[1]]
  if subcommand then
    subcommand.run(split.source(), vim.list_slice(words, 2), vim.trim(text:match('^%S*(.*)')))
  else
    server.complain(('no command "%s". Choose from: %s'):format(words[1], table.concat(names, ', ')))
  end
end

--- Completes `lead`, the last word of `line`.
---@param lead string
---@param line string
---@return string[]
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
