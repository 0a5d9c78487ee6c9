-- Two methods, and only them, in a diff split on a tab page of their own.

local M = {}

--- A side's lines, without the indentation of the first.
---@param side twinlens.Side
---@return string[]
local function lines_of(side)
  local bufnr = vim.uri_to_bufnr(side.uri)
  vim.fn.bufload(bufnr)
  local lines = vim.api.nvim_buf_get_lines(bufnr, side.range.start.line, side.range['end'].line + 1, false)
  local indent = '^' .. (lines[1] or ''):match('^%s*')
  return vim.tbl_map(function(line)
    return (line:gsub(indent, ''))
  end, lines)
end

---@param side twinlens.Side
---@return integer
local function excerpt(side)
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, true, lines_of(side))
  local place = ('%s:%d'):format(vim.fs.basename(vim.uri_to_fname(side.uri)), side.range.start.line + 1)
  vim.api.nvim_buf_set_name(
    bufnr,
    ('twinlens://%d/%s (%s)'):format(bufnr, (side.name:gsub('%(.*', '')), place)
  )
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.bo[bufnr].modifiable = false
  -- No file type, which would start Java servers on the excerpt.
  if not pcall(vim.treesitter.start, bufnr, 'java') then
    vim.bo[bufnr].syntax = 'java'
  end
  return bufnr
end

---@param sides twinlens.Side[]
function M.open(sides)
  local origin = vim.api.nvim_get_current_win()
  local left, right = excerpt(sides[1]), excerpt(sides[2])
  vim.cmd('tab sbuffer ' .. left)
  vim.api.nvim_open_win(right, false, { split = 'right' })
  local function close()
    vim.cmd.tabclose()
    vim.fn.win_gotoid(origin)
  end
  for _, bufnr in ipairs({ left, right }) do
    vim.api.nvim_buf_call(bufnr, function()
      vim.cmd('diffthis | setlocal nofoldenable foldcolumn=0')
    end)
    vim.keymap.set('n', 'q', close, { buffer = bufnr, nowait = true, desc = 'Close the comparison' })
  end
end

return M
