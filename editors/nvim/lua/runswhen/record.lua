-- Records real Node. The server works out the command, and asks before it runs it.

local server = require('runswhen.server')
local split = require('runswhen.split')

local M = {}

---@class runswhen.RecordRequest
---@field target? string `file`, `test` or `npm:SCRIPT`
---@field line? integer
---@field explore? boolean

---@class runswhen.Target
---@field target string
---@field title string
---@field command string

--- The handler of `window/showMessageRequest`. A picker would cut the command short, and Enter would agree to it.
---@param params lsp.ShowMessageRequestParams
---@return lsp.MessageActionItem|vim.NIL
function M.ask_consent(_, params)
  local action = params.actions[1]
  return vim.fn.confirm(params.message, ('&%s\n&Cancel'):format(action.title), 2, 'Warning') == 1 and action or vim.NIL
end

--- Neovim shows no progress by itself, and a recording can go on for hours.
---@param event { data: { client_id: integer, params: lsp.ProgressParams } }
local function echo_progress(event)
  local value, client = event.data.params.value, vim.lsp.get_client_by_id(event.data.client_id)
  if client and client.name == 'runswhen' and value.title == 'Recording' then
    local line = value.kind == 'end' and '' or 'Recording (:Runswhen stop ends it): ' .. value.message
    vim.api.nvim_echo({ { vim.fn.strcharpart(line, 0, vim.v.echospace) } }, false, {})
  end
end

---@param buffer integer
---@param request runswhen.RecordRequest
function M.record(buffer, request)
  local group = vim.api.nvim_create_augroup('runswhen.record', {})
  vim.api.nvim_create_autocmd('LspProgress', { group = group, callback = echo_progress })
  server.execute(buffer, 'record', request, function(recording)
    -- It may end at any time, and must not take the keys from someone who is typing.
    local window = vim.api.nvim_get_current_win()
    split.report('recording', buffer, recording, function()
      M.record(buffer, request)
    end)
    if vim.api.nvim_win_is_valid(window) then
      vim.api.nvim_set_current_win(window)
    end
    server.say(recording.summary)
  end)
end

--- Offers the test on the request's line, the file, and the scripts of its package.
---@param buffer integer
---@param request runswhen.RecordRequest
function M.choose(buffer, request)
  server.execute(buffer, 'targets', request, function(targets)
    vim.ui.select(targets, {
      prompt = request.explore and 'Look for races in' or 'Record on real Node',
      ---@param target runswhen.Target
      format_item = function(target)
        return ('%s: %s'):format(target.title, target.command)
      end,
    }, function(chosen)
      if chosen then
        M.record(buffer, vim.tbl_extend('force', request, { target = chosen.target }))
      end
    end)
  end)
end

--- The names of the targets, for completion.
---@param buffer integer
---@param line integer
---@return string[]
function M.names(buffer, line)
  local targets = server.ask(buffer, 'targets', { line = line }) or {}
  return vim.tbl_map(function(target)
    return target.target
  end, targets)
end

return M
