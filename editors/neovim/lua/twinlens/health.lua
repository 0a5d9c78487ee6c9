-- :checkhealth twinlens

local M = {}

local function check_program()
  local cmd = vim.tbl_get(vim.lsp.config.twinlens or {}, 'cmd')
  if type(cmd) ~= 'table' then
    return vim.health.info('The server is started by a function of your own')
  end
  if vim.fn.executable(cmd[1]) == 0 then
    return vim.health.error(('`%s` was not found'):format(cmd[1]), {
      'Run `cargo install --path . --locked` in the twinlens repository',
      "Or name it: vim.lsp.config('twinlens', { cmd = { '/path/to/twinlens', 'lsp' } })",
    })
  end
  local version = vim.system({ cmd[1], '--version' }, { text = true }):wait(10000)
  if version.code == 0 then
    vim.health.ok(('%s at %s'):format(vim.trim(version.stdout), vim.fn.exepath(cmd[1])))
  else
    vim.health.error(('`%s --version` failed: %s'):format(cmd[1], version.stderr), 'Install it again')
  end
end

local function check_servers()
  local clients = vim.lsp.get_clients({ name = 'twinlens' })
  if #clients == 0 then
    vim.health.info(
      'No server is running. One starts with a Java file; after a crash, see :help twinlens-restart'
    )
  end
  for _, client in ipairs(clients) do
    local root = client.root_dir or 'Files outside any project'
    local status = require('twinlens.server').status[client.id]
    if not status then
      vim.health.info(root .. ': starting')
    elseif status.problem then
      vim.health.warn(root .. ': ' .. status.problem)
    else
      vim.health.ok(
        ('%s: %s, %d methods in %d files'):format(root, status.state, status.methods, status.files)
      )
    end
  end
end

function M.check()
  vim.health.start('twinlens')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  check_program()
  check_servers()
end

return M
