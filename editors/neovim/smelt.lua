-- Starts `smelt lsp` for the files of smelt and dbt projects. Copy it to ~/.config/nvim/plugin/.
local clients = {}

local function project_root(path)
  local folder = vim.fn.fnamemodify(path, ":h")
  if vim.loop.fs_stat(folder .. "/smelt.yml") or vim.loop.fs_stat(folder .. "/dbt_project.yml") then
    return folder
  end
  return folder ~= path and project_root(folder) or nil
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.sql", "*.yml", "*.yaml", "*.csv", "*.tsv" },
  callback = function(event)
    local root = project_root(vim.api.nvim_buf_get_name(event.buf))
    if not root then
      return
    end
    clients[root] = clients[root]
      or vim.lsp.start_client({
        name = "smelt",
        cmd = { "smelt", "lsp" },
        root_dir = root,
        on_exit = function()
          clients[root] = nil
        end,
      })
    if clients[root] then
      vim.lsp.buf_attach_client(event.buf, clients[root])
    end
  end,
})
