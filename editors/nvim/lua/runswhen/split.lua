-- The read-only splits, one of each name, in which reports and the stepper appear.

local M = {}

local buffers = {}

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

function M.close(name)
  local buffer = buffers[name]
  if buffer and vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
end

--- Opens an empty split about the buffer `source`, moves to it, and returns its buffer.
function M.open(name, source)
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
  vim.bo[buffer].filetype = 'runswhen'
  return buffer
end

function M.write(buffer, lines)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

--- The buffer that commands are about: in a split its source, and otherwise the current one.
function M.source()
  return vim.b.runswhen_source or vim.api.nvim_get_current_buf()
end

return M
