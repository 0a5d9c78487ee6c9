---@brief
---
--- twinlens finds duplicated Java methods as you type. It runs beside jdtls.
---
--- Put `twinlens` on the PATH and this file in an `lsp/` folder of the runtime path, then:
--- ```lua
--- vim.lsp.enable('twinlens')
--- ```
--- It turns code lenses on in its buffers, unless `vim.g.twinlens_lenses` is false.

local build_files = {
  'pom.xml',
  'settings.gradle',
  'settings.gradle.kts',
  'build.gradle',
  'build.gradle.kts',
  'build.xml',
}

--- Clones cross modules, so the whole repository wins over the nearest build file.
---@param file string
---@return string?
local function root_of(file)
  -- A home folder under version control is no project.
  local search = { path = vim.fs.dirname(file), upward = true, stop = vim.uv.os_homedir(), limit = math.huge }
  local builds = vim.fs.find(build_files, search)
  local marker = vim.fs.find({ 'twinlens.toml', '.git' }, search)[1] or builds[#builds]
  if marker then
    return vim.fs.dirname(marker)
  end
  local cwd = vim.fn.getcwd()
  return vim.fs.relpath(cwd, file) and not vim.fs.relpath(cwd, search.stop or '') and cwd or nil
end

---@param client vim.lsp.Client
---@param bufnr integer
local function show_lenses(client, bufnr)
  local codelens = vim.lsp.codelens
  if vim.g.twinlens_lenses == false then
    return
  elseif codelens.enable then
    -- 0.12 ignores a refresh once a buffer has been edited, but not being turned off and on.
    codelens.enable(false, { bufnr = bufnr })
    codelens.enable(true, { bufnr = bufnr })
  else
    -- 0.11's own refresh is dropped while another is under way, however slow that one's server.
    local params = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
    client:request('textDocument/codeLens', params, codelens.on_codelens, bufnr)
  end
end

---@param client vim.lsp.Client
local function refresh_lenses(client)
  for bufnr in pairs(client.attached_buffers) do
    if not vim.lsp.codelens.enable or vim.lsp.codelens.is_enabled({ bufnr = bufnr }) then
      show_lenses(client, bufnr)
    end
  end
end

---@type vim.lsp.Config
return {
  cmd = { 'twinlens', 'lsp' },
  filetypes = { 'java' },
  root_dir = function(bufnr, on_dir)
    local name = vim.api.nvim_buf_get_name(bufnr)
    -- Buffers such as jdt:// and fugitive:// are not the project's files.
    if name ~= '' and not name:find('^%a[%w+.-]+://') then
      on_dir(root_of(name))
    end
  end,
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  handlers = {
    ['workspace/codeLens/refresh'] = function(_, _, context)
      refresh_lenses(assert(vim.lsp.get_client_by_id(context.client_id)))
      return vim.NIL
    end,
  },
  -- Not `on_attach`, which users set for themselves.
  on_init = function()
    -- 0.12 follows edits by itself.
    vim.api.nvim_create_autocmd(vim.lsp.codelens.enable and 'LspAttach' or { 'LspAttach', 'LspNotify' }, {
      group = vim.api.nvim_create_augroup('twinlens.lenses', {}),
      callback = function(event)
        local client = vim.lsp.get_client_by_id(event.data.client_id)
        if not client or client.name ~= 'twinlens' then
          return
        elseif event.event == 'LspAttach' then
          show_lenses(client, event.buf)
        elseif event.data.method == 'textDocument/didChange' then
          show_lenses(client, vim.uri_to_bufnr(event.data.params.textDocument.uri))
        end
      end,
    })
  end,
}
