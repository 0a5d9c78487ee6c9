---@brief
---
--- twinlens finds duplicated Java methods as you type. It runs beside jdtls.
---
--- Put `twinlens` on the PATH and this file in an `lsp/` folder of the runtime path, then:
--- ```lua
--- vim.lsp.enable('twinlens')
--- ```

---@type vim.lsp.Config
return {
  cmd = { 'twinlens', 'lsp' },
  filetypes = { 'java' },
  -- Clones cross modules, so the whole repository wins over the nearest build file.
  root_markers = {
    'twinlens.toml',
    '.git',
    'settings.gradle',
    'settings.gradle.kts',
    'mvnw',
    'pom.xml',
    'build.gradle',
    'build.gradle.kts',
    'build.xml',
  },
}
