-- Drives the plugin against the real server. editors/e2e/neovim.test.ts starts it in a copy of examples/.

local PATIENCE_MS = 60000

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE_MS, condition, 20), 'timed out waiting for ' .. what)
end

local function assert_has(text, part)
  assert(text:find(part, 1, true), ('expected %q in:\n%s'):format(part, text))
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function attached()
  local buffer = vim.api.nvim_get_current_buf()
  wait_for('the server', function()
    return #vim.lsp.get_clients({ name = 'runswhen', bufnr = buffer }) == 1
  end)
  return buffer, vim.api.nvim_get_current_win()
end

local function edit(file)
  vim.cmd.edit(file)
  return attached()
end

--- Opens a buffer that is not on the disk, with or without a name.
local function new_buffer(lines, name)
  vim.cmd(name and 'edit ' .. name or 'enew')
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  vim.bo.filetype = 'javascript'
  return attached()
end

--- All the virtual text on a line.
local function drawn_on(buffer, line)
  local texts = {}
  local marks = vim.api.nvim_buf_get_extmarks(buffer, -1, { line - 1, 0 }, { line - 1, -1 }, { details = true })
  for _, mark in ipairs(marks) do
    for _, chunk in ipairs(mark[4].virt_text or {}) do
      table.insert(texts, chunk[1])
    end
  end
  return table.concat(texts)
end

local function wait_for_drawn(buffer, line, part)
  wait_for(('%q on line %d'):format(part, line), function()
    return drawn_on(buffer, line):find(part, 1, true) ~= nil
  end)
end

local function open_split(command)
  vim.cmd(command)
  wait_for('the split of ' .. command, function()
    return vim.bo.filetype == 'runswhen'
  end)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

local function step_until(part)
  while not text_of(0):find(part, 1, true) do
    local before = text_of(0)
    press('l')
    assert(text_of(0) ~= before, 'no step shows ' .. part)
  end
end

--- Returns the first message that a command leads to.
local function message_of(command)
  local notify, message = vim.notify, nil
  vim.notify = function(text)
    message = message or text
  end
  vim.cmd(command)
  vim.wait(PATIENCE_MS, function()
    return message ~= nil
  end, 20)
  vim.notify = notify
  return message or ''
end

local function wait_for_stale(window, reason)
  wait_for('the notice ' .. reason, function()
    return vim.wo[window].winbar:find(reason, 1, true) ~= nil
  end)
end

local function is_highlighted(buffer)
  return #vim.api.nvim_buf_get_extmarks(buffer, vim.api.nvim_get_namespaces()['runswhen.line'], 0, -1, {}) > 0
end

local function write_and_edit(file, lines)
  vim.fn.writefile(lines, file)
  return edit(file)
end

--- Runs a command, answers the question that it leads to, and returns that.
local function answer(command, choice)
  local question
  vim.fn.confirm = function(text)
    question = text
    return choice
  end
  vim.cmd(command)
  wait_for('the question', function()
    return question ~= nil
  end)
  vim.fn.confirm = nil
  return question
end

local function recording_report()
  wait_for('the report', function()
    return vim.fn.bufexists('runswhen://recording') == 1
  end)
  return text_of(vim.fn.bufnr('runswhen://recording'))
end

local tests = {}

local function test(name, body)
  table.insert(tests, { name = name, body = body })
end

test('a hover says when a callback runs', function()
  local buffer = edit('zero-delay.js')
  vim.api.nvim_win_set_cursor(0, { 6, 2 })
  vim.lsp.buf.hover()
  wait_for('the hover', function()
    return vim.b[buffer].lsp_floating_preview ~= nil
  end)
  assert_has(text_of(vim.api.nvim_win_get_buf(vim.b[buffer].lsp_floating_preview)), 'runs after sync code')
end)

test('hints and lenses show, and settings for other servers stay', function()
  local buffer = edit('zero-delay.js')
  wait_for_drawn(buffer, 2, '3')
  wait_for_drawn(buffer, 1, 'Run with trace')
  assert(not vim.lsp.inlay_hint.is_enabled({ bufnr = buffer }))
  assert(not vim.diagnostic.config().virtual_text)
end)

test('a diagnostic shows, and its fix removes it', function()
  local buffer =
    new_buffer({ 'for (var i = 0; i < 3; i++) {', '  setTimeout(() => console.log(i), 10);', '}' }, 'new.js')
  wait_for('the diagnostic', function()
    return #vim.diagnostic.get(buffer) == 1
  end)
  local diagnostic = vim.diagnostic.get(buffer)[1]
  assert_has(diagnostic.code, 'loop-var-capture')
  wait_for_drawn(buffer, diagnostic.lnum + 1, diagnostic.message:sub(1, 20))
  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.kind == 'quickfix' and action.title:find('let') ~= nil
    end,
  })
  wait_for('the fix', function()
    return text_of(buffer):find('for (let i', 1, true) ~= nil and #vim.diagnostic.get(buffer) == 0
  end)
end)

test('the lens traces, and stepping moves the cursor', function()
  local buffer, window = edit('zero-delay.js')
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  open_split('Runswhen lens')
  wait_for_drawn(buffer, 2, 'dessert')
  step_until('Task queue\n  serveDessert')
  step_until('prints dessert')
  assert_has(text_of(0), 'Call stack\n  console.log')
  assert(vim.api.nvim_win_get_cursor(window)[1] == 2)
  vim.fn.search('^  starter')
  press('<CR>')
  assert(vim.api.nvim_win_get_cursor(window)[1] == 5)

  vim.cmd('Runswhen clear')
  assert(vim.api.nvim_get_current_win() == window)
  wait_for('the results to go', function()
    return not drawn_on(buffer, 2):find('dessert')
  end)
end)

test('an unsaved buffer is traced, until its next edit', function()
  local buffer = new_buffer({ "const é = '🍵'; console.log(6 * 7);" })
  open_split('Runswhen trace')
  wait_for_drawn(buffer, 1, '42')
  vim.api.nvim_buf_set_lines(buffer, 1, 1, false, { '// edited' })
  wait_for('the results to go', function()
    return not drawn_on(buffer, 1):find('42')
  end)
end)

test('each unnamed buffer is traced as itself', function()
  local first = new_buffer({ "console.log('first');" })
  local second = new_buffer({ "console.log('second');" })
  for _, turn in ipairs({ { second, 'second' }, { first, 'first' }, { second, 'second' } }) do
    vim.cmd.buffer(turn[1])
    open_split('Runswhen trace')
    assert_has(text_of(0), 'Console\nNot printed yet\n  ' .. turn[2])
    press('gl')
    assert_has(text_of(0), 'Console\n  ' .. turn[2])
    press('q')
  end
end)

test("the bell's click waits while the page stares at the kettle", function()
  edit('frozen-page/index.html')
  assert(vim.deep_equal(vim.fn.getcompletion('Runswhen trace #r', 'cmdline'), { '#ring' }))
  open_split('Runswhen trace #brew-and-stare@100 #ring@1100')
  step_until('Task queue\n  click #ring')
  assert_has(text_of(0), 'Call stack\n  stareAtKettle')
  assert_has(vim.api.nvim_buf_get_name(vim.fn.winbufnr(1)), 'tea-room.js')
  press('L')
  assert_has(text_of(0), '4000 ms late')
end)

test('a request reaches a server', function()
  edit('blocking-login.js')
  open_split('Runswhen trace GET /login@100 GET /health@110')
  step_until('Task queue\n  GET /health')
end)

test('each outcome of a race can be stepped through', function()
  local buffer = edit('node-phases.js')
  open_split('Runswhen explore')
  assert_has(text_of(0), '  timer\n  immediate\n')
  local timer_line = vim.fn.match(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "'timer'") + 1
  wait_for_drawn(buffer, timer_line, '#')
  local number = tonumber(drawn_on(buffer, timer_line):match('#(%d+)'))
  press('<Tab>')
  wait_for_drawn(buffer, timer_line, ('#%d timer'):format(number + 1))
  assert_has(text_of(0), 'Outcome 2 of 2')
  assert_has(text_of(0), '  immediate\n  timer\n')
end)

test('the predicted order opens in a split', function()
  edit('zero-delay.js')
  open_split('Runswhen order')
  assert(text_of(0):match('starter.*main course.*dessert'), text_of(0))
end)

test('a split says that it is out of date, and r runs it again', function()
  local buffer = new_buffer({ "console.log('old');" }, 'stale.js')
  open_split('Runswhen order')
  local order = vim.api.nvim_get_current_win()
  vim.cmd('wincmd p')
  open_split('Runswhen trace')
  step_until('prints old')
  assert(is_highlighted(buffer))
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, { '', "console.log('new');" })
  wait_for_stale(order, 'The text of stale.js has changed.')
  wait_for_stale(0, 'The text of stale.js has changed.')
  press('l')
  assert(not is_highlighted(buffer))
  press('r')
  wait_for_drawn(buffer, 2, '#1 new')
  wait_for('the new trace', function()
    return vim.wo.winbar == ''
  end)
  step_until('prints new')
  assert(is_highlighted(buffer))
  vim.cmd('Runswhen host browser')
  wait_for_stale(0, 'The host has changed to browser.')
end)

test('typing during a run leaves no highlight', function()
  local buffer = new_buffer({ "console.log('a');" }, 'typed.js')
  vim.cmd('Runswhen trace')
  vim.api.nvim_buf_set_lines(buffer, 0, 0, false, { '// typed' })
  wait_for_stale(0, 'has changed')
  step_until('prints a')
  assert(not is_highlighted(buffer))
end)

test("a server's routes are offered, and a request takes a body", function()
  local buffer = new_buffer({
    "require('http').createServer((request, response) => {",
    "  if (request.method === 'PUT' && request.url === '/echo') request.on('data', (body) => response.end(",
    "    request.headers['content-type'] + body));",
    '}).listen(80);',
  }, 'echo.js')
  open_split('Runswhen trace')
  assert(vim.deep_equal(vim.fn.getcompletion('Runswhen request P', 'cmdline'), { 'PUT /echo' }))
  vim.cmd('Runswhen request PUT /echo {"a":  1}')
  wait_for_drawn(buffer, 2, 'application/json{"a": 1}')
end)

test("a function's own order comes on request", function()
  local buffer = new_buffer({ 'export async function f(db) {', '  console.log(1);', '  await db.get();', '}' }, 'f.js')
  vim.cmd('Runswhen within')
  wait_for_drawn(buffer, 3, '2 microtask')
  vim.cmd('Runswhen within')
  wait_for('the hints to go', function()
    return drawn_on(buffer, 3) == ''
  end)
end)

test('a file is recorded once its command has been agreed to', function()
  local buffer = write_and_edit('stuck.mjs', {
    "(await import('node:fs')).writeFileSync('ran', '');",
    '(async () => {',
    '  await new Promise(() => {});',
    '})();',
  })
  assert(vim.deep_equal(vim.fn.getcompletion('Runswhen record f', 'cmdline'), { 'file' }))
  assert_has(answer('Runswhen record file', 2), 'node stuck.mjs')
  assert_has(message_of('Runswhen stop'), 'Nothing is running.')
  assert(vim.fn.filereadable('ran') == 0)

  answer('Runswhen record file', 1)
  assert_has(recording_report(), 'never-resumed')
  assert(vim.api.nvim_get_current_buf() == buffer)
  wait_for_drawn(buffer, 3, '! ')
  wait_for('the diagnostic', function()
    return vim.iter(vim.diagnostic.get(buffer)):any(function(diagnostic)
      return diagnostic.code == 'never-resumed' and diagnostic.lnum == 2
    end)
  end)
end)

test('a test has lenses, and the one under the cursor is recorded', function()
  local buffer = write_and_edit('sum.test.mjs', {
    "import { test } from 'node:test';",
    "test('one', () => console.log('ran one'));",
    "test('two', () => {",
    "  console.log('ran two');",
    '});',
  })
  wait_for_drawn(buffer, 3, 'Look for races')
  assert(drawn_on(buffer, 3):match('Record.*Look for races'))
  assert(not drawn_on(buffer, 1):find('Run with trace'))
  vim.api.nvim_win_set_cursor(0, { 4, 0 })
  assert_has(answer('Runswhen record test', 1), 'the test “two”')
  assert_has(recording_report(), 'ran two')
  assert(not recording_report():find('ran one'))
end)

test('a trace that lacks an API offers a recording', function()
  local buffer = write_and_edit('spawn.cjs', { 'console.log(1);', "require('child_process').execSync('true');" })
  assert_has(message_of('Runswhen trace'), ':Runswhen record file')
  wait_for_drawn(buffer, 2, 'Record on real Node')
end)

test('the lens of an exported function asks for its arguments', function()
  local buffer = new_buffer({ 'export async function double(n) {', '  console.log(2 * n);', '}' }, 'double.js')
  wait_for_drawn(buffer, 1, 'Trace a call')
  local input = vim.ui.input
  vim.ui.input = function(options, confirm)
    confirm((options.default:gsub('%(n%)', '(21)')))
  end
  open_split('Runswhen lens')
  vim.ui.input = input
  wait_for_drawn(buffer, 2, '#1 42')
  assert_has(text_of(0), 'double(21)')
  vim.cmd('Runswhen call double(2 + 2)')
  wait_for_drawn(buffer, 2, '#1 8')
end)

test('a trace can be stopped', function()
  local buffer = new_buffer({ 'for (;;) Math.random();' })
  local client = vim.lsp.get_clients({ name = 'runswhen', bufnr = buffer })[1]
  client:notify('workspace/didChangeConfiguration', { settings = { runswhen = { timeoutMs = 10 * PATIENCE_MS } } })
  vim.cmd('Runswhen trace')
  local trace = math.max(unpack(vim.tbl_keys(client.requests)))
  assert_has(message_of('Runswhen stop'), 'Stopped the trace.')
  wait_for('the trace to stop', function()
    return client.requests[trace] == nil
  end)
  assert_has(message_of('Runswhen stop'), 'Nothing is running.')
  assert(vim.api.nvim_get_current_buf() == buffer)
end)

test('a mistake gets a message that says why', function()
  new_buffer({ 'console.log(' })
  assert_has(message_of('Runswhen trace'), 'runswhen: ')
  assert_has(message_of('Runswhen trance'), 'Choose from: call, clear, explore')
  assert_has(message_of('Runswhen host browser'), 'assumes browser')
  assert(vim.deep_equal(vim.fn.getcompletion('Runswhen tr', 'cmdline'), { 'trace' }))
end)

test('the help and the health check open', function()
  vim.cmd.help('runswhen-stepper')
  assert_has(vim.api.nvim_get_current_line(), '*runswhen-stepper*')
  vim.cmd('silent checkhealth runswhen')
  wait_for('the health report', function()
    return text_of(0):find('OK runswhen') ~= nil
  end)
end)

local failures = 0
for _, each in ipairs(tests) do
  local passed, failure = xpcall(each.body, debug.traceback)
  io.write(passed and 'ok   ' or 'FAIL ', each.name, '\n', failure and failure .. '\n' or '')
  failures = failures + (passed and 0 or 1)
  vim.cmd('silent! tabonly! | silent! only! | silent! %bwipeout!')
end
io.write(failures == 0 and 'all passed\n' or ('%d failed\n'):format(failures))
vim.cmd(failures == 0 and 'qall!' or 'cquit')
