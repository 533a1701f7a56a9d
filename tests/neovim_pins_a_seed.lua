-- Run by test_editors.py on an open seed: waits for the warning, applies the fix, sees it clear.
local function scenario()
  local seed = vim.api.nvim_get_current_buf()
  local function await_diagnostics(count)
    assert(vim.wait(60000, function() return #vim.diagnostic.get(seed) == count end), "no change")
  end

  await_diagnostics(1)
  io.write(vim.diagnostic.get(seed)[1].message, "\n")
  vim.ui.select = function(items, options, choose)
    io.write(options.format_item(items[1]), "\n")
    choose(items[1])
  end
  vim.cmd("normal! G")
  vim.lsp.buf.code_action()
  await_diagnostics(0)
  vim.cmd("silent wall")
end

local ok, failure = pcall(scenario)
io.stderr:write(failure or "")
vim.cmd(ok and "qall" or "cquit")
