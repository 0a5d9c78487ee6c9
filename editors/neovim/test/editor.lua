-- A real Neovim in a terminal buffer. Tests type into it and read its screen, as a user does.

local TIMEOUT_MS = 30000

---@class Editor
---@field repository string
---@field home string
---@field project string
local Editor = {}
Editor.__index = Editor

---@param repository string
function Editor.new(repository)
  local home = vim.fn.tempname()
  vim.fn.mkdir(home)
  home = assert(vim.uv.fs_realpath(home))
  local self = setmetatable({ repository = repository, home = home, project = home .. '/my shop' }, Editor)
  local copy = vim.system({ 'cp', '-r', repository .. '/samples/shop', self.project }):wait()
  assert(copy.code == 0, copy.stderr)
  return self
end

--- The path of one of the project's classes.
function Editor:path(class)
  return (assert(vim.fs.find(class .. '.java', { path = self.project })[1], class))
end

--- Writes a file, named relative to the project.
function Editor:write(path, lines)
  path = vim.fs.normalize(path:sub(1, 1) == '/' and path or self.project .. '/' .. path)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

--- Makes the project a git repository with one commit.
function Editor:commit(subject)
  local script =
    'git init && git add . && git -c user.name=Test -c user.email=test@example.com commit -m "$0"'
  local options = { cwd = self.project, env = { GIT_CONFIG_GLOBAL = '/dev/null' } }
  local git = vim.system({ 'sh', '-c', script, subject }, options):wait()
  assert(git.code == 0, git.stderr)
end

--- Starts on a class. The repository is installed as a package, unless `options.plugin` is false.
---@param options? { init?: string, plugin?: boolean }
function Editor:start(class, options)
  options = options or {}
  if options.plugin ~= false then
    local packages = self.home .. '/data/nvim/site/pack/test/start'
    vim.fn.mkdir(packages, 'p')
    assert(vim.uv.fs_symlink(self.repository, packages .. '/twinlens'))
  end
  self:write(self.home .. '/config/nvim/init.lua', {
    'vim.diagnostic.config({ virtual_lines = true })',
    options.init or '',
  })
  local env = { HOME = self.home, NVIM = '' }
  for _, kind in ipairs({ 'config', 'data', 'state', 'cache' }) do
    env[('XDG_%s_HOME'):format(kind:upper())] = self.home .. '/' .. kind
  end
  vim.o.columns, vim.o.lines = 180, 60
  local window = { relative = 'editor', row = 0, col = 0, width = 180, height = 58 }
  vim.api.nvim_open_win(vim.api.nvim_create_buf(false, true), true, window)
  local command = { vim.v.progpath, '-n', self:path(class) }
  self.job = vim.fn.jobstart(command, { term = true, env = env, cwd = vim.fs.dirname(self:path(class)) })
  self:sees(class .. '.java')
end

--- Types keys, in which `<CR>` and `<Esc>` are the only names.
function Editor:type(keys)
  vim.fn.chansend(self.job, (keys:gsub('<CR>', '\r'):gsub('<Esc>', '\28\14')))
end

function Editor:command(line)
  self:type(':' .. line .. '<CR>')
end

function Editor:open(class)
  self:command('edit ' .. vim.fn.fnameescape(self:path(class)))
  self:sees('/' .. class .. '.java')
end

--- Puts the cursor at the start of some text.
function Editor:move_to(text)
  self:command(("call cursor(1, 1) | call search('\\V%s')"):format(text))
end

--- Answers a numbered prompt with the line that holds `text`.
function Editor:choose(text)
  self:sees('Type number')
  self:type(assert(self:screen():match('(%d+): [^\n]*' .. vim.pesc(text)), self:screen()) .. '<CR>')
end

function Editor.screen()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

--- Waits until the screen's text satisfies `condition`.
function Editor:waits(what, condition)
  local is_met = vim.wait(TIMEOUT_MS, function()
    return condition(self:screen())
  end, 20)
  assert(is_met, ('waited for %s, but the screen is:\n%s'):format(what, (self:screen():gsub('\n~%s*', ''))))
end

--- Waits until all these texts are on the screen, in this order.
function Editor:sees(...)
  local pattern = table.concat(vim.tbl_map(vim.pesc, { ... }), '.*')
  self:waits(pattern, function(screen)
    return screen:find(pattern) ~= nil
  end)
end

function Editor:sees_no(text)
  self:waits('no ' .. text, function(screen)
    return not screen:find(text, 1, true)
  end)
end

--- Waits until the cursor is at some text.
function Editor:is_at(text)
  self:command("set statusline=at:%{getline('.')[col('.')-1:]}")
  self:sees('at:' .. text)
  self:command('set statusline&')
end

function Editor:assert_no_errors()
  if self.job then
    self:command("echo 'errors:' . len(matchstr(execute('messages'), 'traceback\\|deprecated'))")
    self:sees('errors:0')
  end
end

function Editor:quit()
  if self.job then
    vim.fn.jobstop(self.job)
    vim.fn.jobwait({ self.job }, TIMEOUT_MS)
  end
end

return Editor
