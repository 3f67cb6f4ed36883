-- Draws runswhen's hints and lenses.
--
-- Neovim can only turn its own on for a whole buffer, which would show every other server's too.
-- So they are drawn here, except where the user has turned Neovim's on.

local M = {}

local DEBOUNCE_MS = 60

local hint_namespace = vim.api.nvim_create_namespace('runswhen.hints')
local lens_namespace = vim.api.nvim_create_namespace('runswhen.lenses')

---@param hint lsp.InlayHint
---@return string[][]
local function hint_text(hint)
  local label = hint.label
  if type(label) == 'table' then
    label = table.concat(vim.tbl_map(function(part)
      return part.value
    end, label))
  end
  return {
    { hint.paddingLeft and ' ' or '' },
    { label, 'LspInlayHint' },
    { hint.paddingRight and ' ' or '' },
  }
end

---@param client vim.lsp.Client
---@param buffer integer
---@param hint lsp.InlayHint
local function draw_hint(client, buffer, hint)
  local row = hint.position.line
  local line = vim.api.nvim_buf_get_lines(buffer, row, row + 1, false)[1]
  if line then
    local column = vim.str_byteindex(line, client.offset_encoding, hint.position.character, false)
    local mark = { virt_text = hint_text(hint), virt_text_pos = 'inline' }
    vim.api.nvim_buf_set_extmark(buffer, hint_namespace, row, column, mark)
  end
end

---@param buffer integer
---@param lens lsp.CodeLens
local function draw_lens(_, buffer, lens)
  local mark = { virt_text = { { '▷ ' .. lens.command.title, 'LspCodeLens' } }, strict = false }
  vim.api.nvim_buf_set_extmark(buffer, lens_namespace, lens.range.start.line, 0, mark)
end

local kinds = {
  { method = 'textDocument/inlayHint', builtin = 'inlay_hint', namespace = hint_namespace, draw = draw_hint },
  { method = 'textDocument/codeLens', builtin = 'codelens', namespace = lens_namespace, draw = draw_lens },
}

local function neovim_draws(kind, buffer)
  -- Lenses have no is_enabled before Neovim 0.12.
  local is_enabled = vim.lsp[kind.builtin].is_enabled
  return is_enabled ~= nil and is_enabled({ bufnr = buffer })
end

local function refresh(client, buffer)
  if not vim.lsp.buf_is_attached(buffer, client.id) then
    return
  end
  local tick = vim.b[buffer].changedtick
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    range = {
      start = { line = 0, character = 0 },
      ['end'] = { line = vim.api.nvim_buf_line_count(buffer), character = 0 },
    },
  }
  for _, kind in ipairs(kinds) do
    client:request(kind.method, params, function(failure, items)
      if failure or not vim.lsp.buf_is_attached(buffer, client.id) or vim.b[buffer].changedtick ~= tick then
        return
      end
      vim.api.nvim_buf_clear_namespace(buffer, kind.namespace, 0, -1)
      for _, item in ipairs(not neovim_draws(kind, buffer) and items or {}) do
        kind.draw(client, buffer, item)
      end
    end, buffer)
  end
end

local scheduled = {}

local function refresh_soon(client, buffer)
  if not scheduled[buffer] then
    scheduled[buffer] = vim.defer_fn(function()
      scheduled[buffer] = nil
      refresh(client, buffer)
    end, DEBOUNCE_MS)
  end
end

--- Shows the text of runswhen's diagnostics, unless the user already has a way to see it.
local function show_diagnostic_text(client)
  local configured = vim.diagnostic.config()
  if not configured.virtual_text and not configured.virtual_lines then
    vim.diagnostic.config({ virtual_text = true }, vim.lsp.diagnostic.get_namespace(client.id))
  end
end

function M.attach(client, buffer)
  show_diagnostic_text(client)
  local group = vim.api.nvim_create_augroup('runswhen.annotations.' .. buffer, {})
  vim.api.nvim_create_autocmd({ 'LspNotify', 'BufWritePost', 'CursorHold' }, {
    group = group,
    buffer = buffer,
    callback = function()
      refresh_soon(client, buffer)
    end,
  })
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    buffer = buffer,
    callback = function(event)
      if event.data.client_id == client.id then
        for _, kind in ipairs(kinds) do
          vim.api.nvim_buf_clear_namespace(buffer, kind.namespace, 0, -1)
        end
      end
    end,
  })
  refresh_soon(client, buffer)
end

--- Returns the handler for one of the server's requests to refresh. Neovim's own still runs.
function M.on_refresh(method)
  return function(failure, params, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    for buffer in pairs(client.attached_buffers) do
      refresh_soon(client, buffer)
    end
    local builtin = vim.lsp.handlers[method]
    return builtin and builtin(failure, params, context) or vim.NIL
  end
end

return M
