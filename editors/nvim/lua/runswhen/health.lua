local M = {}

local function check_server(command)
  local path = vim.fn.exepath(command)
  if path == '' then
    vim.health.error(('`%s` is not an executable'):format(command), {
      'In a clone of runswhen, run `go install ./cmd/runswhen`, and put the directory it installs to on your PATH.',
      "Or name the binary: vim.lsp.config('runswhen', { cmd = { '/path/to/runswhen', 'lsp' } })",
    })
    return
  end
  local result = vim.system({ path, '--version' }, { text = true }):wait()
  if result.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), path))
  else
    vim.health.error(('`%s --version` failed: %s'):format(path, vim.trim(result.stderr)))
  end
end

function M.check()
  vim.health.start('runswhen')
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('runswhen needs Neovim 0.11 or later')
    return
  end
  local config = vim.lsp.config.runswhen
  check_server(config.cmd[1])

  local clients = vim.lsp.get_clients({ name = 'runswhen' })
  for _, client in ipairs(clients) do
    local count = vim.tbl_count(client.attached_buffers)
    vim.health.ok(('attached to %d buffer(s) in %s'):format(count, client.root_dir or 'no project'))
  end
  if #clients == 0 then
    vim.health.info('Not running. It starts for these file types: ' .. table.concat(config.filetypes, ', '))
  end
end

return M
