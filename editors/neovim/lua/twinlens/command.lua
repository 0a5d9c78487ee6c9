-- :Twinlens, its subcommands and their completion.

local groups = require('twinlens.groups')
local same_job = require('twinlens.same_job')
local server = require('twinlens.server')
local twins = require('twinlens.twins')

local M = {}

---@type table<string, { run: fun(words: string[]), words: string[] }>
local subcommands = {
  compare = { run = twins.compare_at_cursor, words = {} },
  groups = { run = groups.list, words = vim.tbl_keys(groups.filters) },
  ['same-job'] = { run = same_job.run, words = { 'cancel' } },
  twins = { run = twins.visit_at_cursor, words = {} },
}

---@param name string?
---@return string[]
local function words_after(name)
  local words = name and vim.tbl_get(subcommands, name, 'words') or vim.tbl_keys(subcommands)
  table.sort(words)
  return words
end

---@param arguments string[]
function M.run(arguments)
  local name, words = arguments[1] or 'groups', vim.list_slice(arguments, 2)
  local subcommand = subcommands[name]
  if not subcommand then
    return server.warn(('no subcommand "%s". Try %s'):format(name, table.concat(words_after(), ', ')))
  end
  for _, word in ipairs(words) do
    if not vim.list_contains(subcommand.words, word) then
      return server.warn(('%s does not take "%s". See :help :Twinlens'):format(name, word))
    end
  end
  subcommand.run(words)
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words_after(line:match('Tw%a*%s+(%S+)%s')))
end

return M
