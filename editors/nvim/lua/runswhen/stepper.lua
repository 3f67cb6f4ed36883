-- The split that steps through a trace, and moves the cursor in the source.

local render = require('runswhen.render')
local split = require('runswhen.split')

local M = {}

local PLAY_INTERVAL_MS = 900

local text_namespace = vim.api.nvim_create_namespace('runswhen.stepper')
local line_namespace = vim.api.nvim_create_namespace('runswhen.line')

for group, link in pairs({
  RunswhenHeading = 'Title',
  RunswhenName = 'Function',
  RunswhenDetail = 'Comment',
  RunswhenTime = 'DiagnosticWarn',
  RunswhenError = 'DiagnosticError',
  RunswhenLine = 'Visual',
}) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

local Stepper = {}
Stepper.__index = Stepper

function Stepper:steps()
  return self.story.runs[self.outcome].steps
end

function Stepper:draw()
  self.page = render.page(self.story, self)
  local lines, marks = {}, {}
  for row, chunks in ipairs(self.page) do
    local line = ''
    for _, chunk in ipairs(chunks) do
      local start = #line
      line = line .. chunk[1]:gsub('\n', ' ')
      table.insert(marks, { row - 1, start, { end_col = #line, hl_group = chunk[2] } })
    end
    lines[row] = line
  end
  vim.api.nvim_buf_clear_namespace(self.buffer, text_namespace, 0, -1)
  split.write(self.buffer, lines)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(self.buffer, text_namespace, unpack(mark))
  end
end

function Stepper:clear_line()
  if self.marked and vim.api.nvim_buf_is_valid(self.marked) then
    vim.api.nvim_buf_clear_namespace(self.marked, line_namespace, 0, -1)
  end
end

--- Returns the buffer of one of the trace's files, or nil if it has been edited since.
function Stepper:buffer_of(file)
  local uri = self.story.uris[file]
  if not uri then
    return nil
  end
  local buffer = uri == self.source_uri and self.source or vim.uri_to_bufnr(uri)
  if not vim.api.nvim_buf_is_valid(buffer) then
    return nil
  end
  vim.fn.bufload(buffer)
  local tick = vim.b[buffer].changedtick
  self.ticks[buffer] = self.ticks[buffer] or tick
  return self.ticks[buffer] == tick and buffer or nil
end

function Stepper:show_line()
  self:clear_line()
  local site = self.story.runs[self.outcome].sites[self:steps()[self.step].site]
  local buffer = site and self:buffer_of(site.file)
  local line = buffer and vim.api.nvim_buf_get_lines(buffer, site.line - 1, site.line, false)[1]
  if not line then
    return
  end
  self.marked = buffer
  vim.api.nvim_buf_set_extmark(buffer, line_namespace, site.line - 1, 0, { line_hl_group = 'RunswhenLine' })
  local window = vim.fn.win_findbuf(buffer)[1] or self.source_window
  if vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_win_set_buf(window, buffer)
    vim.api.nvim_win_set_cursor(window, { site.line, vim.str_byteindex(line, 'utf-16', site.column - 1, false) })
  end
end

function Stepper:go_to(step)
  self.step = math.max(1, math.min(step, #self:steps()))
  self:draw()
  self:show_line()
end

function Stepper:move(direction)
  self:go_to(self.step + direction * vim.v.count1)
end

function Stepper:skip_job(direction)
  local steps, step = self:steps(), self.step + direction
  while steps[step] and steps[step].kind ~= 'run' do
    step = step + direction
  end
  self:go_to(step)
end

function Stepper:next_outcome(direction)
  self.outcome = (self.outcome - 1 + direction) % #self.story.runs + 1
  self:go_to(self.step)
end

function Stepper:go_to_output()
  self:go_to(self.page[vim.fn.line('.')].step or self.step)
end

function Stepper:pause()
  if self.timer then
    vim.fn.timer_stop(self.timer)
    self.timer = nil
  end
end

function Stepper:toggle_playing()
  if self.timer then
    return self:pause()
  end
  self.timer = vim.fn.timer_start(PLAY_INTERVAL_MS, function()
    self:go_to(self.step + 1)
    if self.step == #self:steps() then
      self:pause()
    end
  end, { ['repeat'] = -1 })
end

local KEYS = {
  l = { 'Next step', Stepper.move, 1 },
  h = { 'Previous step', Stepper.move, -1 },
  L = { 'Next task', Stepper.skip_job, 1 },
  H = { 'Previous task', Stepper.skip_job, -1 },
  gh = { 'First step', Stepper.go_to, 1 },
  gl = { 'Last step', Stepper.go_to, math.huge },
  p = { 'Play or pause', Stepper.toggle_playing },
  ['<Tab>'] = { 'Next outcome', Stepper.next_outcome, 1 },
  ['<S-Tab>'] = { 'Previous outcome', Stepper.next_outcome, -1 },
  ['<CR>'] = { 'Go to this output', Stepper.go_to_output },
}

--- Opens the stepper on a story of the buffer `source`.
function M.open(source, story)
  vim.b[source].runswhen_buttons = story.runs[1].buttons
  local shown_in = vim.fn.bufwinid(source)
  local self = setmetatable({
    story = story,
    outcome = 1,
    source = source,
    source_uri = vim.uri_from_bufnr(source),
    source_window = shown_in ~= -1 and shown_in or vim.fn.win_getid(1),
    ticks = { [source] = vim.b[source].changedtick },
    buffer = split.open('trace', source),
  }, Stepper)

  for key, binding in pairs(KEYS) do
    local description, action, argument = unpack(binding)
    vim.keymap.set('n', key, function()
      action(self, argument)
    end, { buffer = self.buffer, desc = description, nowait = true })
  end
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = self.buffer,
    callback = function()
      self:pause()
      self:clear_line()
    end,
  })
  self:go_to(1)
end

--- The inputs that the buffer's last trace listened for.
function M.buttons(source)
  return vim.b[source].runswhen_buttons or {}
end

return M
