-- Butai for Neovim 0.7 or later. Copy this file into ~/.config/nvim/plugin/.
-- Set vim.g.butai_path first if `butai` is not on the PATH.

local client

local function attach(buffer)
  if not client then
    client = vim.lsp.start_client({
      name = "butai",
      cmd = { vim.g.butai_path or "butai", "lsp" },
      flags = { debounce_text_changes = 0 },
      on_exit = function() client = nil end,
    })
  end
  if client then vim.lsp.buf_attach_client(buffer, client) end
end

local function play_from_here()
  vim.cmd("wall")
  local arguments = { vim.uri_from_bufnr(0), vim.fn.line(".") - 1 }
  vim.lsp.buf_request(0, "workspace/executeCommand",
    { command = "butai.playFromHere", arguments = arguments },
    function(failure)
      if failure then vim.notify(failure.message, vim.log.levels.ERROR) end
    end)
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.kis", "*.kix", "*.play" },
  callback = function(event)
    local options = vim.bo[event.buf]
    options.filetype = event.file:match("%.play$") and "butai_screenplay" or "kagari"
    options.commentstring = "// %s"
    options.expandtab = true
    options.shiftwidth = 4
    options.omnifunc = "v:lua.vim.lsp.omnifunc"
    vim.api.nvim_buf_create_user_command(event.buf, "ButaiPlay", play_from_here, {})
    attach(event.buf)
  end,
})
