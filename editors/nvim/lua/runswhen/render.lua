-- Turns one step of a story into lines. The Go package trace/story describes the story.

local M = {}

local MAX_ITEMS = 8
local MAX_OUTPUT = 200
local KEYS = 'l/h step  L/H task  gh/gl first/last  p play  <CR> go to output  r again  q close'

local function millis(ms)
  return ('%.1f'):format(ms):gsub('%.0$', '') .. ' ms'
end

--- A page collects lines. Each is a list of { text, highlight group }, with the step that <CR> goes to.
local Page = {}
Page.__index = Page

function Page:line(...)
  local line = { ... }
  table.insert(self, line)
  return line
end

--- `unknown` says that the trace does not have the items, so that none need not mean empty.
function Page:section(title, items, describe, unknown)
  local none = unknown and '  not recorded' or '  empty'
  self:line({ '' })
  self:line({ title, 'RunswhenHeading' }, { #items == 0 and none or '', 'RunswhenDetail' })
  for index = 1, math.min(#items, MAX_ITEMS) do
    local name, detail, badge = describe(items[index])
    self:line({ '  ' .. name, 'RunswhenName' }, { '  ' .. detail, 'RunswhenDetail' }, { badge or '', 'RunswhenTime' })
  end
  if #items > MAX_ITEMS then
    self:line({ ('  and %d more'):format(#items - MAX_ITEMS), 'RunswhenDetail' })
  end
end

local function lacks(run, what, step_id)
  return vim.iter(run.gaps):any(function(gap)
    return gap.from <= step_id and (gap.lacks == what or gap.lacks == 'steps')
  end)
end

local function add_heading(page, story, position)
  local run = story.runs[position.outcome]
  local step = run.steps[position.step]
  if story.explored then
    local extent = story.exhaustive and '' or ' or more'
    local title = ('Outcome %d of %d%s'):format(position.outcome, story.found, extent)
    page:line({ title, 'RunswhenHeading' }, { (' %s (<Tab> for the next)'):format(run.choice), 'RunswhenDetail' })
  end
  page:line(
    { ('Step %d of %d'):format(position.step, #run.steps), 'RunswhenHeading' },
    { '  ' .. millis(step.atMs), 'RunswhenTime' },
    { '  ' .. story.host, 'RunswhenDetail' }
  )
  local phases = page:line()
  for _, phase in ipairs(story.phases) do
    local current = phase.name == step.phase
    table.insert(phases, current and { ('[%s]'):format(phase.title), 'RunswhenName' } or {
      (' %s '):format(phase.title),
      'RunswhenDetail',
    })
  end
  for _, finding in ipairs(run.findings) do
    local title = ('%s %s: '):format(finding.severity, finding.rule)
    page:line({ title, 'RunswhenTime' }, { finding.message }).step = finding.step
  end
  page:line({ '' })
  local sentence = page:line()
  for index, part in ipairs(run.sentences[step.say]) do
    table.insert(sentence, { part, index % 2 == 0 and 'RunswhenName' or nil })
  end
end

local function add_stack(page, run, step, unknown)
  local entries = {}
  local frame, site = run.frames[step.frame], run.sites[step.site]
  while frame do
    table.insert(entries, { frame.name, site and not frame.host and 'line ' .. site.line or '' })
    frame, site = run.frames[frame.caller], run.sites[frame.calledAt]
  end
  local job = run.jobs[step.job]
  if job then
    table.insert(entries, { job.name, job.queue })
  end
  page:section('Call stack', entries, unpack, unknown)
end

local function time_badge(stay, ms)
  if not stay.readyMs or stay.readyMs == ms then
    return nil
  end
  return stay.readyMs > ms and ('  %s left'):format(millis(stay.readyMs - ms))
    or ('  waiting %s'):format(millis(ms - stay.readyMs))
end

local function add_place(page, run, place, step_id)
  local present = vim.tbl_filter(function(stay)
    return stay.place == place.name and stay.from <= step_id and step_id < stay.to
  end, run.stays)
  page:section(place.title, present, function(stay)
    return stay.name, stay.detail, time_badge(stay, run.steps[step_id].atMs)
  end, lacks(run, 'steps', step_id))
end

local function add_console(page, run, step_id)
  page:line({ '' })
  page:line({ 'Console', 'RunswhenHeading' })
  local printed = 0
  while run.output[printed + 1] and run.output[printed + 1].step <= step_id do
    printed = printed + 1
  end
  local first = math.max(1, printed - MAX_OUTPUT / 2)
  for index, output in ipairs(vim.list_slice(run.output, first, first + MAX_OUTPUT)) do
    if first + index - 1 == printed + 1 then
      page:line({ 'Not printed yet', 'RunswhenDetail' })
    end
    local group = output.step > step_id and 'RunswhenDetail' or output.stream == 'stderr' and 'RunswhenError' or nil
    for text in vim.gsplit(output.text, '\n') do
      page:line({ '  ' .. text, group }).step = output.step
    end
  end
end

--- Returns the lines for `position`, which has the `outcome` and the `step`.
---@param story runswhen.Story
---@param position { outcome: integer, step: integer }
---@return table[]
function M.page(story, position)
  local run = story.runs[position.outcome]
  local step = run.steps[position.step]
  local page = setmetatable({}, Page)
  add_heading(page, story, position)
  add_stack(page, run, step, lacks(run, 'steps', position.step))
  for _, place in ipairs(story.places) do
    add_place(page, run, place, position.step)
  end
  if not story.recorded then
    page:section('Variables', run.scopes[step.scope] or {}, function(variable)
      return variable.name, variable.value
    end, lacks(run, 'variables', position.step))
  end
  add_console(page, run, position.step)
  page:line({ '' })
  for _, answer in ipairs(run.answers) do
    page:line({ answer.text }).step = answer.step
  end
  for _, result in ipairs(run.results) do
    page:line({ result })
  end
  for _, note in ipairs(run.notes) do
    page:line({ note, 'RunswhenDetail' })
  end
  page:line({ KEYS, 'RunswhenDetail' })
  return page
end

return M
