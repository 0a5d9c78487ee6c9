-- Runs each scenario in a Neovim of its own, on its own copy of samples/shop. With `twinlens` on the PATH:
--
--   nvim --clean -l editors/neovim/test/run.lua [PART OF A SCENARIO'S NAME]

local here = vim.fn.fnamemodify(arg[0], ':p:h')
package.path = here .. '/?.lua;' .. package.path
local editor = require('editor')

local ran, failed = 0, 0
for name, scenario in vim.spairs(require('scenarios')) do
  if name:find(arg[1] or '', 1, true) then
    local nvim = editor.new(vim.fn.fnamemodify(here, ':h:h:h'))
    local passed, failure = xpcall(function()
      scenario(nvim)
      nvim:assert_no_errors()
    end, debug.traceback)
    io.write(passed and 'ok      ' or 'FAILED  ', name, '\n', passed and '' or failure .. '\n')
    nvim:quit()
    ran, failed = ran + 1, failed + (passed and 0 or 1)
  end
end
io.write(('Neovim %s: %d of %d passed\n'):format(tostring(vim.version()), ran - failed, ran))
vim.cmd.cquit({ count = (ran == 0 or failed > 0) and 1 or 0 })
