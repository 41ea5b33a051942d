// OpenClaw's claude-cli runtime. It turns Bash, Read, Write and Edit into OpenClaw's tools,
// and passes Claude Code's others on as they are, with their names in snake case.

/**
 * @param {string} name
 * @param {import("./codex.js").Params} params
 * @returns {import("./codex.js").Call | undefined} nothing for a tool that the binary can read as it is
 */
export function claudeTool(name, params) {
  switch (name) {
    case "grep":
      return { tool: "read", params: { path: params.path || ".", recursive: true } };
    case "glob":
      return { tool: "ls", params: { path: params.path || "." } };
    case "monitor":
      return "command" in params ? { tool: "exec", params } : undefined;
    case "power_shell":
    case "multi_edit":
    case "notebook_edit":
      return { tool: name, params, refusal: "Cikada cannot check this tool, so it did not run. Use Bash, Write or Edit." };
    default:
      return undefined;
  }
}
