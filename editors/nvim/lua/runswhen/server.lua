-- Requests to the language server. docs/language-server.md describes its commands.

local unnamed = require('runswhen.unnamed')

local M = {}

function M.complain(message)
  vim.notify('runswhen: ' .. message, vim.log.levels.ERROR)
end

--- Returns the client attached to the buffer, or says why there is none.
function M.client(buffer)
  unnamed.claim(buffer)
  local client = vim.lsp.get_clients({ name = 'runswhen', bufnr = buffer })[1]
  if not client then
    M.complain('the server is not attached to this buffer. See :checkhealth runswhen')
  end
  return client
end

--- Sends a request, and reports a failure other than a cancellation.
function M.request(buffer, method, params, on_result)
  local client = M.client(buffer)
  if not client then
    return
  end
  client:request(method, params, function(failure, result)
    if failure and failure.code ~= vim.lsp.protocol.ErrorCodes.RequestCancelled then
      M.complain(failure.message)
    elseif not failure and on_result then
      on_result(result)
    end
  end, buffer)
end

--- Runs the command `runswhen.NAME` on the buffer's document.
function M.execute(buffer, name, argument, on_result)
  local arguments = { vim.tbl_extend('keep', argument, { uri = vim.uri_from_bufnr(buffer) }) }
  M.request(buffer, 'workspace/executeCommand', { command = 'runswhen.' .. name, arguments = arguments }, on_result)
end

return M
