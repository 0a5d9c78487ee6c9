-- :Twinlens groups, which puts the ranked groups in the quickfix list.

local server = require('twinlens.server')

local M = {}

--- Each word after `groups` changes the parameters of the request.
---@type table<string, fun(params: table)>
M.filters = {
  all = function(params)
    params.limit = 2 ^ 31 - 1
  end,
  diverged = function(params)
    params.diverged = true
  end,
  file = function(params)
    params.uri = vim.uri_from_bufnr(0)
  end,
}

--- A heading, which :cnext passes over, and then each copy.
---@param heading string
---@param copies (twinlens.Target|{ code: string?, history: string? })[]
function M.section(heading, copies)
  local items = { { text = heading, valid = 0 } }
  for _, copy in ipairs(copies) do
    local file, start = vim.uri_to_fname(copy.uri), copy.selectionRange.start
    -- Neovim and the server agree on UTF-8 columns. Whole Java paths would push the text out of sight.
    items[#items + 1] = {
      filename = file,
      module = vim.fs.basename(file),
      lnum = start.line + 1,
      col = start.character + 1,
      text = (copy.code or '') ~= '' and ('%s: %s'):format(copy.name, copy.code) or copy.name,
    }
    if copy.history then
      items[#items].text = ('%s (%s)'):format(items[#items].text, copy.history)
    end
  end
  return items
end

local function items_of(answer)
  local items = {}
  for rank, entry in ipairs(answer.entries) do
    local title = ('%d. %s, %d removable lines'):format(rank, entry.title, entry.removableLines)
    if #entry.groups > 1 then
      vim.list_extend(items, M.section(title, {}))
    end
    for _, group in ipairs(entry.groups) do
      local heading = #entry.groups > 1
          and ('  %d copies, %d removable lines'):format(#group.members, group.removableLines)
        or title
      vim.list_extend(items, M.section(heading .. ', ' .. group.likeness, group.members))
    end
  end
  for rank, pair in ipairs(answer.diverged or {}) do
    vim.list_extend(items, M.section(('%d. %s'):format(rank, pair.title), pair.copies))
  end
  for _, block in ipairs(answer.fragments) do
    vim.list_extend(
      items,
      M.section(('A block of %d lines in %d places'):format(block.lines, #block.places), block.places)
    )
  end
  return items
end

--- The lines of the quickfix window: headings at the margin, and copies under them.
local function lines_of(view)
  local items = vim.fn.getqflist({ id = view.id, items = true }).items
  return vim.tbl_map(function(item)
    return item.valid == 1 and ('    %s|%d| %s'):format(item.module, item.lnum, item.text) or item.text
  end, vim.list_slice(items, view.start_idx, view.end_idx))
end

function M.show(title, items)
  vim.fn.setqflist({}, ' ', { title = title, items = items, quickfixtextfunc = lines_of })
  vim.cmd('botright cwindow')
end

---@param words string[]
function M.list(words)
  local params = vim.empty_dict()
  for _, word in ipairs(words) do
    M.filters[word](params)
  end
  server.request('twinlens/groups', function()
    return params
  end, function(answer)
    local items, listed = items_of(answer), #(answer.diverged or answer.entries)
    if answer.indexing then
      server.warn('still indexing, so the list is not complete')
    elseif #items == 0 then
      vim.notify(answer.diverged and 'twinlens: no diverged copies' or 'twinlens: no clones')
    elseif answer.total > listed then
      vim.notify(('twinlens: the first %d of %d groups. Add "all" for the rest'):format(listed, answer.total))
    end
    M.show('Clones', items)
  end)
end

return M
