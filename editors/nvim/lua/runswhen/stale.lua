-- Hears from the server which of its results no longer fit the text or the host.

local M = {}

--- The news of a large result can come before the result itself.
---@type table<string, string>
local early = {}
---@type table<string, fun(reason: string)>
local watchers = {}

--- Each project has a server of its own, which counts its results from 1.
---@param client_id integer
---@param id integer
---@return string
local function key_of(client_id, id)
  return client_id .. ':' .. id
end

--- Calls back when a result is stale, which may be at once.
---@param result runswhen.Kept
---@param on_stale fun(reason: string)
function M.watch(result, on_stale)
  local key = key_of(result.client_id, result.id)
  if early[key] then
    on_stale(early[key])
    early[key] = nil
  else
    watchers[key] = on_stale
  end
end

--- The handler of `runswhen/stale`.
---@param params { id: integer, reason: string }
---@param context lsp.HandlerContext
function M.on_notice(_, params, context)
  local key = key_of(context.client_id, params.id)
  if watchers[key] then
    watchers[key](params.reason)
    watchers[key] = nil
  else
    early[key] = params.reason
  end
end

return M
