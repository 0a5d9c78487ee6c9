-- What a user does in Neovim. To add a scenario, add a function; editor.lua has the verbs.

---@type table<string, fun(nvim: Editor)>
local scenarios = {}

local WARNING = 'Possible clone of Quote.estimate (Quote.java:16)'
local LENS = '1 twin: Quote.estimate'

--- The twin is in another module, so this also shows that the root is the whole build.
local function start_on_total(nvim, options)
  nvim:start('Invoice', options)
  nvim:sees(WARNING)
  nvim:sees(LENS)
  nvim:move_to('total(')
end

local function run_lens(nvim)
  nvim:command('lua vim.lsp.codelens.run()')
end

local function sees_comparison(nvim)
  nvim:sees('BigDecimal total(', '│', 'BigDecimal estimate(', 'HALF_EVEN', 'HALF_UP')
  nvim:sees_no('import java')
  nvim:sees_no('isEmpty')
end

--- Replaces the body of the method at the cursor.
local function rewrite(nvim)
  nvim:type('$ci{return Prices.of(items, taxRate);<Esc>')
end

scenarios['a lens leads to the twin'] = function(nvim)
  start_on_total(nvim)
  run_lens(nvim)
  nvim:sees('Possible clone of Invoice.total')
  nvim:is_at('estimate(')
  nvim:command('Twinlens twins')
  nvim:is_at('total(')
end

scenarios['a lens with several twins asks which'] = function(nvim)
  nvim:start('PriceList')
  nvim:sees('2 twins:')
  nvim:move_to('split(String')
  run_lens(nvim)
  nvim:choose('LeadImport.java:11')
  nvim:is_at('cells(String')
end

scenarios['a method that is being typed is named before it is finished'] = function(nvim)
  nvim:start('Invoice')
  nvim:sees(WARNING)
  nvim:move_to('public boolean isEmpty')
  nvim:type('Opublic BigDecimal subtotal(BigDecimal taxRate) {<CR>BigDecimal sum = BigDecimal.ZERO;<CR>')
  nvim:type('for (Item item : items) {<CR>')
  nvim:type('BigDecimal amount = item.price().multiply(BigDecimal.valueOf(item.quantity()));<Esc>')
  nvim:sees(WARNING, 'subtotal(', 'Looks like the start of Invoice.total (Invoice.java:11)')
end

scenarios['a change that the twin lacks is told, and made there too'] = function(nvim)
  start_on_total(nvim)
  nvim:command('%s/item.taxable()/& \\&\\& amount.signum() > 0/')
  nvim:sees('amount.signum()', 'The same code in Quote.estimate (Quote.java:23) was not changed')
  nvim:move_to('amount.signum')
  nvim:type('gra')
  nvim:choose('Make the same change in Quote.estimate')
  nvim:sees_no('was not changed')
  nvim:open('Quote')
  nvim:sees('if (item.taxable() && cost.signum() > 0) {')
end

scenarios['the diverged copies lead to the lines that differ'] = function(nvim)
  nvim:commit('Open the shop')
  start_on_total(nvim)
  -- The sample's copies differ in a boundary too, which would compete for the title.
  nvim:command('%s/>= 10/> 10/')
  nvim:command('%s/BigDecimal sum =/if (items == null) return null; &/')
  nvim:sees('was not changed')
  nvim:command('Twinlens groups diverged file')
  nvim:sees(
    '1. Invoice.total has a check that Quote.estimate lacks',
    'if (items == null)',
    '(the later change: not committed)',
    'Quote.java|17|',
    'Open the shop'
  )
  nvim:command('clast')
  nvim:sees('Possible clone of Invoice.total')
end

scenarios['the methods that do the same job are listed, the nearest first'] = function(nvim)
  start_on_total(nvim)
  nvim:type('gra')
  nvim:choose('Find methods that do the same job')
  nvim:sees('Nearest to Invoice.total', 'Quote.estimate(BigDecimal), distance')
  nvim:command('cnext')
  nvim:is_at('estimate(')
  nvim:command('Twinlens same-job')
  nvim:sees('Nearest to Quote.estimate', 'Invoice.total(BigDecimal), distance')
end

scenarios['hover tells what differs'] = function(nvim)
  start_on_total(nvim)
  nvim:type('K')
  nvim:sees('amount → cost')
end

scenarios['compare opens the two methods and nothing else'] = function(nvim)
  start_on_total(nvim)
  nvim:move_to('sum.setScale')
  nvim:command('Twinlens compare')
  sees_comparison(nvim)
  nvim:command("echo 'diff:' . getwinvar(1, '&diff') . getwinvar(2, '&diff')")
  nvim:sees('diff:11')
  nvim:type('q')
  nvim:is_at('sum.setScale')

  nvim:move_to('total(')
  nvim:type('gra')
  nvim:choose('Compare with Quote.estimate')
  sees_comparison(nvim)
end

scenarios['marking as intended ends the warning'] = function(nvim)
  start_on_total(nvim)
  nvim:type('gra')
  nvim:choose('Mark as intended')
  nvim:sees('@SuppressWarnings("twinlens")', 'BigDecimal total(')
  nvim:sees_no(WARNING)
  nvim:sees_no(LENS)
end

scenarios['editing a copy ends its warning, and undoing brings it back'] = function(nvim)
  start_on_total(nvim)
  rewrite(nvim)
  nvim:sees_no(WARNING)
  nvim:sees_no(LENS)
  nvim:type('u')
  nvim:sees(WARNING)
  nvim:sees(LENS)
end

scenarios['lenses follow an edit in another file, and on disk'] = function(nvim)
  start_on_total(nvim)
  nvim:type('Go// Edited<Esc>')
  nvim:command('call cursor(1, 1) | vsplit')
  nvim:open('Quote')
  nvim:sees('1 twin: Invoice.total')
  nvim:move_to('estimate(')
  nvim:type('ciwappraise<Esc>')
  nvim:sees('1 twin: Quote.appraise')
  rewrite(nvim)
  nvim:sees_no('1 twin:')
  nvim:write('Offer.java', vim.fn.readfile(nvim:path('Quote')))
  nvim:sees('1 twin: Quote.estimate (Offer')
end

scenarios['groups fill the quickfix list in order'] = function(nvim)
  start_on_total(nvim)
  nvim:command('Twinlens groups')
  nvim:sees('1. 3 copies of', 'PriceList.java|13|', '2 copies of PaymentGateway')
  nvim:type('G')
  nvim:sees('A block of 12 lines', 'Parcel.java|18|')
  nvim:command('cclose')
  nvim:command('Twinlens groups file')
  nvim:sees('1. 2 copies of Invoice.total, 14 removable lines', 'Quote.java|16|')
  nvim:sees_no('PriceList')
  nvim:command('clast')
  nvim:is_at('estimate(')
end

scenarios['mistakes get a plain message'] = function(nvim)
  start_on_total(nvim)
  nvim:command('Twinlens grops')
  nvim:sees('Try compare, groups, same-job, twins')
  nvim:command('Twinlens groups fil')
  nvim:sees('groups does not take "fil"')
  nvim:move_to('isEmpty')
  nvim:command('Twinlens compare')
  nvim:sees('not in a method that has twins')
  nvim:type(':Twinlens gr\t fi\t')
  nvim:sees(':Twinlens groups file')
  nvim:type('<Esc>')
end

scenarios['health and help'] = function(nvim)
  start_on_total(nvim)
  nvim:command('checkhealth twinlens')
  nvim:sees('OK twinlens ', 'my shop: ready', '11 files')
  nvim:command('help :Twinlens-compare')
  nvim:sees('read-only excerpts')
end

scenarios['health names a missing server'] = function(nvim)
  nvim:start('Invoice', {
    init = "vim.g.twinlens_enable = false; vim.lsp.config('twinlens', { cmd = { 'no-twinlens', 'lsp' } })",
  })
  nvim:command('Twinlens groups')
  nvim:sees('the server is not running')
  nvim:command('checkhealth twinlens')
  nvim:sees('no-twinlens', 'was not found', 'cargo install')
end

scenarios['the restart in the help works'] = function(nvim)
  start_on_total(nvim)
  nvim:command("lua vim.lsp.enable('twinlens', false)")
  nvim:sees_no(WARNING)
  nvim:sees_no(LENS)
  nvim:command("lua vim.lsp.enable('twinlens')")
  nvim:sees(WARNING)
  nvim:sees(LENS)
end

scenarios['settings in Neovim win over twinlens.toml'] = function(nvim)
  nvim:write('twinlens.toml', { 'min-tokens = 5000' })
  start_on_total(
    nvim,
    { init = "vim.lsp.config('twinlens', { settings = { twinlens = { ['min-tokens'] = 40 } } })" }
  )
end

scenarios['a new twinlens.toml takes effect'] = function(nvim)
  start_on_total(nvim)
  nvim:write('twinlens.toml', { 'severity = "error"' })
  nvim:sees('E     public BigDecimal total')
end

scenarios['the root is the repository, but never the home folder'] = function(nvim)
  nvim:write('../.git/HEAD', {})
  nvim:write('../Stray.java', vim.fn.readfile(nvim:path('Quote')))
  nvim:write('../other/.git/HEAD', {})
  nvim:write('../other/app/settings.gradle', {})
  nvim:write('../other/app/App.java', {})
  start_on_total(nvim)
  nvim:command('edit ~/other/app/App.java')
  nvim:command('lua vim.wait(30000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)')
  nvim:command("lua print(vim.lsp.get_clients({ bufnr = 0 })[1].root_dir .. '.')")
  nvim:sees(nvim.home .. '/other.')
end

scenarios['lsp/twinlens.lua works alone'] = function(nvim)
  local config = vim.fn.readfile(nvim.repository .. '/editors/neovim/lsp/twinlens.lua')
  nvim:write(nvim.home .. '/config/nvim/lsp/twinlens.lua', config)
  start_on_total(nvim, { plugin = false, init = "vim.lsp.enable('twinlens')" })
  run_lens(nvim)
  nvim:sees('1 twin: Invoice.total')
  nvim:is_at('estimate(')
  rewrite(nvim)
  nvim:sees_no('1 twin:')
end

return scenarios
