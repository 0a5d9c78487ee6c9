-- Going to a twin, and choosing one to compare with.

local compare = require('twinlens.compare')
local server = require('twinlens.server')

local M = {}

--- Asks only if there is a choice.
local function choose(items, options, on_choice)
  if #items == 1 then
    return on_choice(items[1])
  end
  vim.ui.select(items, options, function(item)
    if item then
      on_choice(item)
    end
  end)
end

---@param client vim.lsp.Client
---@param location lsp.Location
local function jump(client, location)
  vim.lsp.util.show_document(location, client.offset_encoding, { focus = true, reuse_win = true })
end

---@param location lsp.Location
local function label(location)
  return ('%s:%d'):format(
    vim.fn.fnamemodify(vim.uri_to_fname(location.uri), ':~:.'),
    location.range.start.line + 1
  )
end

---@param client vim.lsp.Client
---@param locations lsp.Location[]
function M.visit(client, locations)
  choose(locations, { prompt = 'Go to twin', format_item = label }, function(location)
    jump(client, location)
  end)
end

---@param prompt string
---@param on_choice fun(twin: twinlens.Target, method: twinlens.Side, client: vim.lsp.Client)
local function choose_at_cursor(prompt, on_choice)
  local function describe(twin)
    local file, line = vim.fs.basename(vim.uri_to_fname(twin.uri)), twin.selectionRange.start.line + 1
    return ('%s, %.0f%% similar (%s:%d)'):format(twin.name, twin.similarity * 100, file, line)
  end
  server.request('twinlens/twins', function(client)
    return vim.lsp.util.make_position_params(0, client.offset_encoding)
  end, function(found, client)
    if not found then
      return server.warn('the cursor is not in a method that has twins')
    end
    choose(found.twins, { prompt = prompt, format_item = describe }, function(twin)
      on_choice(twin, found.method, client)
    end)
  end)
end

function M.visit_at_cursor()
  choose_at_cursor('Go to twin', function(twin, _, client)
    jump(client, { uri = twin.uri, range = twin.selectionRange })
  end)
end

function M.compare_at_cursor()
  choose_at_cursor('Compare with', function(twin, method)
    compare.open({ method, twin })
  end)
end

return M
