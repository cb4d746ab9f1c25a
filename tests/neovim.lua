-- Edits the game of tests/editing.py through Neovim's own client, and writes down what it saw.

local seen = {}

local function await(condition) assert(vim.wait(60000, condition, 10), "waited in vain") end

local function errors() return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) end

local function exchange(method, params)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, params, 60000))
  return answer
end

local function ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(), more or {})
  return exchange("textDocument/" .. method, params).result
end

local function run()
  vim.cmd("set hidden | edit main.kix | %s/TRUST +=/TRSUT +=/")
  await(function() return #errors() > 0 end)
  local report = errors()[1]
  seen.underlined = vim.fn.getline(report.lnum + 1):sub(report.col + 1, report.end_col)
  vim.fn.search("TRSUT")
  local fix = ask("codeAction", vim.lsp.util.make_range_params())[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
  await(function() return #errors() == 0 end)
  seen.fixed = vim.fn.getline(6):match("; (.*)")

  vim.fn.search("財布\\.\\zscoins")
  seen.completions = vim.tbl_map(function(item) return item.label end, ask("completion").items)

  vim.cmd("%s/let 財布 = /  let 財布=/")
  vim.lsp.util.apply_text_edits(ask("formatting"), vim.api.nvim_get_current_buf(), "utf-16")
  seen.formatted = vim.fn.getline(5)

  vim.fn.search("TRUST +=")
  local definition = ask("definition")
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "FAITH" }), "utf-16")
  vim.cmd("write | edit story.play")
  seen.unsaved = exchange("workspace/executeCommand",
    { command = "butai.playFromHere", arguments = { vim.uri_from_bufnr(0), 3 } }).error.message:match("%a+")
  vim.lsp.handlers["window/showMessage"] = function(_, shown)
    seen.played = shown.message:match("no step at story.play:%d+")
  end
  vim.fn.cursor(10, 1)
  vim.cmd("ButaiPlay")
  await(function() return seen.played end)
  vim.lsp.util.jump_to_location(definition, "utf-16")
  seen.definition = vim.fn.expand("%:t") .. ":" .. vim.fn.line(".")

  os.remove("kagari.toml")
  vim.cmd("edit merge.play")
  await(function() return #vim.diagnostic.get(0) > 0 end)
  seen.proof = vim.diagnostic.get(0)[1].code
end

local succeeded, failure = xpcall(run, debug.traceback)
if not succeeded then seen.failure = failure end
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
