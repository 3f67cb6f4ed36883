-- Requests to the language server. docs/language-server.md describes its commands.

local unnamed = require('runswhen.unnamed')

local M = {}

local COMPLETION_PATIENCE_MS = 1000

--- A result that the server watches.
---@class runswhen.Kept
---@field id integer
---@field client_id integer
---@field uris table<string, string>
---@field report? string

---@param message string
---@param level? integer
function M.say(message, level)
  vim.notify('runswhen: ' .. message, level)
end

---@param message string
function M.complain(message)
  M.say(message, vim.log.levels.ERROR)
end

---@param buffer integer
---@return vim.lsp.Client?
local function client_of(buffer)
  unnamed.claim(buffer)
  return vim.lsp.get_clients({ name = 'runswhen', bufnr = buffer })[1]
end

--- Sends a request, and reports a failure other than a cancellation.
---@param buffer integer
---@param method string
---@param params table
---@param on_result? fun(result: any, client: vim.lsp.Client)
---@param on_failure? fun()
function M.request(buffer, method, params, on_result, on_failure)
  local client = client_of(buffer)
  if not client then
    M.complain('the server is not attached to this buffer. See :checkhealth runswhen')
    return on_failure and on_failure()
  end
  client:request(method, params, function(failure, result)
    if failure and failure.code ~= vim.lsp.protocol.ErrorCodes.RequestCancelled then
      M.complain(failure.message)
    end
    if failure and on_failure then
      on_failure()
    elseif not failure and on_result then
      on_result(result, client)
    end
  end, buffer)
end

---@param buffer integer
---@param name string
---@param argument table
---@return lsp.ExecuteCommandParams
local function command_for(buffer, name, argument)
  return {
    command = 'runswhen.' .. name,
    arguments = { vim.tbl_extend('keep', argument, { uri = vim.uri_from_bufnr(buffer) }) },
  }
end

--- Runs the command `runswhen.NAME` on the buffer's document.
---@param buffer integer
---@param name string
---@param argument table
---@param on_result? fun(result: any)
---@param on_failure? fun()
function M.execute(buffer, name, argument, on_result, on_failure)
  if not vim.api.nvim_buf_is_valid(buffer) then
    M.complain('that buffer has been closed')
    return on_failure and on_failure()
  end
  M.request(buffer, 'workspace/executeCommand', command_for(buffer, name, argument), function(result, client)
    if type(result) == 'table' and result.id then
      result.client_id = client.id
    end
    if on_result then
      on_result(result)
    end
  end, on_failure)
end

--- Like `execute`, but waits a moment for the result, and keeps quiet about a failure.
---@param buffer integer
---@param name string
---@param argument table
---@return any
function M.ask(buffer, name, argument)
  local client = client_of(buffer)
  local command = command_for(buffer, name, argument)
  local answer = client and client:request_sync('workspace/executeCommand', command, COMPLETION_PATIENCE_MS, buffer)
  return answer and answer.result
end

--- Stops the runs of every server, from whichever buffer, and says so.
--- A trace that had ended, but was not shown yet, counts as stopped.
---@param dropped_trace boolean
function M.stop(dropped_trace)
  local clients = vim.lsp.get_clients({ name = 'runswhen' })
  local left, message = #clients, dropped_trace and 'Stopped the trace.' or 'Nothing is running.'
  if left == 0 then
    M.say(message)
  end
  for _, client in ipairs(clients) do
    client:request('workspace/executeCommand', { command = 'runswhen.stop' }, function(_, answer)
      left, message = left - 1, answer and answer.stopped > 0 and answer.message or message
      if left == 0 then
        M.say(message)
      end
    end)
  end
end

return M
