if vim.g.loaded_runswhen then
  return
end
vim.g.loaded_runswhen = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('runswhen needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Runswhen', function(command)
  require('runswhen.command').run(command.fargs, command.args)
end, {
  nargs = '+',
  desc = 'Trace or record this buffer, or predict its order',
  complete = function(lead, line, column)
    return require('runswhen.command').complete(lead, line:sub(1, column))
  end,
})

vim.lsp.enable('runswhen')
