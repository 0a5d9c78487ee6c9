-- Plugin managers look only at the repository's root, and the Neovim plugin is in editors/neovim.
local repository = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
local folder = vim.fs.joinpath(repository, 'editors', 'neovim')
-- First, so that the user's own lsp/twinlens.lua is merged over this one.
vim.opt.runtimepath:prepend(folder)
dofile(vim.fs.joinpath(folder, 'plugin', 'twinlens.lua'))
