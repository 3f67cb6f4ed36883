-- Neovim gives every unnamed buffer the same URI, so a server can have only one of them open.
-- This keeps that one the buffer in use, and detaches the others until their turn comes.

local M = {}

--- The id of the client that each waiting buffer was detached from.
local waiting = {}

local function is_unnamed(buffer)
  return vim.api.nvim_buf_is_valid(buffer) and vim.api.nvim_buf_get_name(buffer) == ''
end

--- Makes the server's unnamed document this buffer.
function M.claim(buffer)
  local client = vim.lsp.get_clients({ name = 'runswhen', bufnr = buffer })[1]
    or waiting[buffer] and vim.lsp.get_client_by_id(waiting[buffer])
  if not client then
    return
  end
  local sharing = is_unnamed(buffer) and vim.tbl_filter(is_unnamed, vim.tbl_keys(client.attached_buffers)) or {}
  if waiting[buffer] or #sharing > 1 then
    -- Closing any of them closes the document, so this one is opened anew as well.
    for _, other in ipairs(sharing) do
      vim.lsp.buf_detach_client(other, client.id)
      waiting[other] = client.id
    end
    waiting[buffer] = nil
    vim.lsp.buf_attach_client(buffer, client.id)
  end
end

function M.attach(buffer)
  if not is_unnamed(buffer) then
    return
  end
  local function claim_current()
    M.claim(vim.api.nvim_get_current_buf())
  end
  vim.api.nvim_create_autocmd('BufEnter', {
    group = vim.api.nvim_create_augroup('runswhen.unnamed', {}),
    callback = claim_current,
  })
  -- Neovim has not finished attaching yet.
  vim.schedule(claim_current)
end

return M
