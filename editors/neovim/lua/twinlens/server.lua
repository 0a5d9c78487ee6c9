-- What the plugin adds to lsp/twinlens.lua, and its requests. docs/server.md has the protocol.

---@class twinlens.Side
---@field uri string
---@field range lsp.Range
---@field name string

---@class twinlens.Target: twinlens.Side
---@field selectionRange lsp.Range

local M = {}

--- The last `twinlens/status` of each client.
---@type table<integer, { state: string, files: integer, methods: integer, problem: string? }>
M.status = {}

local commands = {
  ['twinlens.showTwins'] = function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    require('twinlens.twins').visit(client, command.arguments[3])
  end,
  ['twinlens.showSameJob'] = function(command)
    require('twinlens.same_job').find(command.arguments)
  end,
  ['twinlens.compare'] = function(command)
    require('twinlens.compare').open(command.arguments)
  end,
}

function M.configure()
  vim.lsp.config('twinlens', {
    capabilities = { experimental = { twinlens = { commands = vim.tbl_keys(commands), status = true } } },
    commands = commands,
    handlers = {
      ['twinlens/status'] = function(_, status, context)
        M.status[context.client_id] = status
      end,
      -- The quickfix list is a snapshot.
      ['twinlens/groupsChanged'] = function() end,
    },
  })
end

---@param message string
function M.warn(message)
  vim.notify('twinlens: ' .. message, vim.log.levels.WARN)
end

--- Asks the current buffer's server, or else any. A failure is told to the user.
---@param method string
---@param params fun(client: vim.lsp.Client): table
---@param on_result fun(result: any, client: vim.lsp.Client)
---@return fun()? cancel
function M.request(method, params, on_result)
  local client = vim.lsp.get_clients({ name = 'twinlens', bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = 'twinlens' })[1]
  if not client then
    return M.warn('the server is not running. Open a Java file, or see :checkhealth twinlens')
  end
  local _, id = client:request(method, params(client), function(failure, result)
    if failure then
      M.warn(failure.message)
    else
      on_result(result, client)
    end
  end)
  return function()
    if id and client.requests[id] then
      client:cancel_request(id)
    end
  end
end

return M
