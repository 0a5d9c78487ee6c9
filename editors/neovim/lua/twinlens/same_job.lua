-- :Twinlens same-job, which puts the methods that do the same job in the quickfix list.

local groups = require('twinlens.groups')
local server = require('twinlens.server')

local M = {}

---@type fun()?
local cancel

---@param arguments? { [1]: string, [2]: lsp.Position } by default, the cursor's
function M.find(arguments)
  -- A message under the menu of code actions would wait for Enter.
  vim.cmd.redraw()
  vim.notify('twinlens: searching. ":Twinlens same-job cancel" stops it')
  cancel = server.request('workspace/executeCommand', function(client)
    local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
    return { command = 'twinlens.findSameJob', arguments = arguments or { at.textDocument.uri, at.position } }
  end, function(found)
    for _, method in ipairs(found.methods) do
      method.name = ('%s, distance %.2f'):format(method.name, method.distance)
    end
    vim.cmd.echo('""')
    groups.show('Same job', groups.section('Nearest to ' .. found.name, found.methods))
  end)
end

---@param words string[]
function M.run(words)
  if #words == 0 then
    M.find()
  elseif cancel then
    cancel()
  end
end

return M
