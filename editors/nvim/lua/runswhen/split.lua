-- The read-only splits, one of each name, in which reports and the stepper appear.

local stale = require('runswhen.stale')

local M = {}

---@type table<string, integer>
local buffers = {}

vim.api.nvim_set_hl(0, 'RunswhenStale', { link = 'WarningMsg', default = true })

local WINDOW_OPTIONS = {
  number = false,
  relativenumber = false,
  signcolumn = 'no',
  list = false,
  spell = false,
  foldenable = false,
  wrap = true,
  linebreak = true,
  breakindent = true,
}

---@param name string
function M.close(name)
  local buffer = buffers[name]
  if buffer and vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
end

---@param buffer integer
---@param reason string
local function mark_stale(buffer, reason)
  local text = ('Out of date: r runs it again. %s'):format(reason):gsub('%%', '%%%%')
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].winbar = '%#RunswhenStale#' .. text .. '%<'
  end
end

--- Opens an empty split for a result about the buffer `source`, and moves to it.
---@param name string
---@param source integer
---@param result runswhen.Kept
---@param again fun() gets the result anew
---@return integer buffer
function M.open(name, source, result, again)
  M.close(name)
  local buffer = vim.api.nvim_create_buf(false, true)
  buffers[name] = buffer
  vim.api.nvim_buf_set_name(buffer, 'runswhen://' .. name)
  vim.b[buffer].runswhen_source = source
  vim.bo[buffer].bufhidden = 'wipe'
  local window = vim.api.nvim_open_win(buffer, true, { split = 'right', win = -1 })
  for option, value in pairs(WINDOW_OPTIONS) do
    vim.wo[window][0][option] = value
  end
  vim.keymap.set('n', 'q', function()
    M.close(name)
  end, { buffer = buffer, desc = 'Close' })
  vim.keymap.set('n', 'r', again, { buffer = buffer, desc = 'Run again' })
  stale.watch(result, function(reason)
    mark_stale(buffer, reason)
  end)
  vim.bo[buffer].filetype = 'runswhen'
  return buffer
end

---@param buffer integer
---@param lines string[]
function M.write(buffer, lines)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

--- Opens a split with the text of a result.
---@param name string
---@param source integer
---@param result runswhen.Kept
---@param again fun()
function M.report(name, source, result, again)
  M.write(M.open(name, source, result, again), vim.split(result.report, '\n', { trimempty = true }))
end

--- The buffer that commands are about: in a split its source, and otherwise the current one.
---@return integer
function M.source()
  return vim.b.runswhen_source or vim.api.nvim_get_current_buf()
end

return M
