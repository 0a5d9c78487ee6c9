if vim.g.loaded_twinlens then
  return
end
vim.g.loaded_twinlens = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('twinlens needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Twinlens', function(command)
  require('twinlens.command').run(command.fargs)
end, {
  nargs = '*',
  desc = 'List, visit and compare Java clones',
  complete = function(lead, line)
    return require('twinlens.command').complete(lead, line)
  end,
})

require('twinlens.server').configure()
if vim.g.twinlens_enable ~= false then
  vim.lsp.enable('twinlens')
end
