/** What a signed-in Copilot asks GitHub before it asks a model, by path. */
export function accountRoutes(url, { login = "subscriber", models = ["claude-sonnet-4.6", "gpt-5.5"] }) {
  return {
    "/user": { login },
    "/copilot_internal/user": {
      login,
      copilot_plan: "individual",
      chat_enabled: true,
      is_mcp_enabled: true,
      token_based_billing: true,
      endpoints: { api: url },
    },
    "/models": { data: models.map((model) => listing(...model.split(":"))) },
  };
}

function listing(id, state = "enabled") {
  return {
    id,
    name: id,
    model_picker_enabled: true,
    supported_endpoints: ["/chat/completions"],
    policy: { state },
    capabilities: {
      type: "chat",
      family: id,
      limits: {
        max_context_window_tokens: 200_000,
        max_prompt_tokens: 128_000,
        max_output_tokens: 16_000,
        vision: { supported_media_types: ["image/png"], max_prompt_images: 5, max_prompt_image_size: 3_000_000 },
      },
      supports: { streaming: true, tool_calls: true, vision: true, reasoning_effort: ["low", "medium", "high"] },
    },
  };
}
