local annotations = require('runswhen.annotations')
local unnamed = require('runswhen.unnamed')

---@type vim.lsp.Config
return {
  cmd = { 'runswhen', 'lsp' },
  filetypes = { 'javascript', 'javascriptreact', 'typescript', 'typescriptreact', 'html', 'vue', 'svelte' },
  root_markers = { 'runswhen.json', 'package.json', '.git' },
  on_attach = function(client, buffer)
    annotations.attach(client, buffer)
    unnamed.attach(buffer)
  end,
  handlers = {
    ['workspace/inlayHint/refresh'] = annotations.on_refresh('workspace/inlayHint/refresh'),
    ['workspace/codeLens/refresh'] = annotations.on_refresh('workspace/codeLens/refresh'),
  },
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  commands = {
    -- The lenses and the code action ask the server for a trace. Here they open the stepper too.
    ['runswhen.trace'] = function(command, context)
      require('runswhen.command').replay(context.bufnr, command.arguments[1])
    end,
  },
}
