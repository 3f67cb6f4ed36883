local annotations = require('runswhen.annotations')
local record = require('runswhen.record')
local stale = require('runswhen.stale')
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
    ['window/showMessageRequest'] = record.ask_consent,
    ['runswhen/stale'] = stale.on_notice,
  },
  capabilities = { workspace = { codeLens = { refreshSupport = true } }, experimental = { runswhenStale = true } },
  commands = {
    -- The lenses and the code actions ask the server for a run. Here they open its split too.
    ['runswhen.trace'] = function(command, context)
      require('runswhen.command').replay_offered(context.bufnr, command.arguments[1])
    end,
    ['runswhen.record'] = function(command, context)
      record.record(context.bufnr, command.arguments[1])
    end,
  },
}
