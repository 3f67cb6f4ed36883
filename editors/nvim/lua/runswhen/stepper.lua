-- The split that steps through a trace, and moves the cursor in the source.

local render = require('runswhen.render')
local server = require('runswhen.server')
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

--- The Go package trace/story describes the rest of it.
---@class runswhen.Story: runswhen.Kept
---@field sources { file: string, text: string }[]
---@field runs table[]
---@field routes? string[]
---@field lacks? string

---@class runswhen.Stepper
---@field story runswhen.Story
---@field outcome integer
---@field step integer
---@field source integer the buffer that was traced
---@field buffer integer the split's own
---@field ticks table<integer, integer> the 'changedtick' at which `fitting` was worked out
---@field fitting table<integer, boolean>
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

--- Whether a buffer holds what was traced of a file. It may have been edited since, or during the run.
---@param buffer integer
---@param file string
---@return boolean
function Stepper:fits(buffer, file)
  local tick = vim.b[buffer].changedtick
  if self.ticks[buffer] ~= tick then
    local source = vim.iter(self.story.sources):find(function(each)
      return each.file == file
    end)
    local traced = source and source.text:gsub('\r\n', '\n'):gsub('\n$', '')
    self.ticks[buffer] = tick
    self.fitting[buffer] = traced == table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
  end
  return self.fitting[buffer]
end

--- Returns the buffer of one of the trace's files, or nil if its text is no longer the same.
---@param file string
---@return integer?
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
  return self:fits(buffer, file) and buffer or nil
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

---@param step number
function Stepper:go_to(step)
  self.step = math.max(1, math.min(step, #self:steps()))
  self:draw()
  self:show_line()
end

---@param direction 1|-1
function Stepper:move(direction)
  self:go_to(self.step + direction * vim.v.count1)
end

---@param direction 1|-1
function Stepper:skip_job(direction)
  local steps, step = self:steps(), self.step + direction
  while steps[step] and steps[step].kind ~= 'run' do
    step = step + direction
  end
  self:go_to(step)
end

---@param direction 1|-1
function Stepper:next_outcome(direction)
  self.outcome = (self.outcome - 1 + direction) % #self.story.runs + 1
  server.execute(self.source, 'outcome', { id = self.story.id, outcome = self.outcome })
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
---@param source integer
---@param story runswhen.Story
---@param again fun()
function M.open(source, story, again)
  local inputs = vim.list_slice(story.routes or {})
  for _, button in ipairs(story.runs[1].buttons) do
    table.insert(inputs, button.request or (button.click:gsub(' ', '\\ ')))
  end
  vim.b[source].runswhen_inputs = inputs
  local shown_in = vim.fn.bufwinid(source)
  local self = setmetatable({
    story = story,
    outcome = 1,
    source = source,
    source_uri = vim.uri_from_bufnr(source),
    source_window = shown_in ~= -1 and shown_in or vim.fn.win_getid(1),
    ticks = {},
    fitting = {},
    buffer = split.open('trace', source, story, again),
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
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
    group = vim.api.nvim_create_augroup('runswhen.stepper', {}),
    callback = function(event)
      if event.buf == self.marked and self.ticks[event.buf] ~= vim.b[event.buf].changedtick then
        self:clear_line()
      end
    end,
  })
  self:go_to(1)
end

--- The clicks and requests that the buffer's last trace listened for, as they are typed.
---@param source integer
---@return string[]
function M.inputs(source)
  return vim.b[source].runswhen_inputs or {}
end

return M
