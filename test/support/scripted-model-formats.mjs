const [TOKENS_IN, TOKENS_OUT] = [100, 20];

/** The events that stream one answer, a text or a tool call, by the last word of the API's path. */
export const FORMATS = { completions, responses, messages };

function completions({ id, model, text = "", tool, args = {}, tokensIn = TOKENS_IN, credits }) {
  const chunk = (delta, finish_reason) => ({
    id,
    model,
    object: "chat.completion.chunk",
    created: 0,
    choices: [{ index: 0, delta, finish_reason }],
  });
  const call = { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } };
  const usage = { prompt_tokens: tokensIn, completion_tokens: TOKENS_OUT, total_tokens: tokensIn + TOKENS_OUT };
  return [
    chunk({ role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) }, null),
    {
      ...chunk({}, tool ? "tool_calls" : "stop"),
      usage,
      ...(credits && { copilot_usage: { total_nano_aiu: credits * 1e9 } }),
    },
    "[DONE]",
  ];
}

function responses({ id, model, text = "", tool, namespace, args = {} }) {
  const item = tool
    ? { type: "function_call", id: `fc_${id}`, call_id: id, name: tool, namespace, arguments: JSON.stringify(args) }
    : {
        type: "message",
        id: `msg_${id}`,
        role: "assistant",
        content: [{ type: "output_text", text, annotations: [] }],
      };
  const response = { id: `resp_${id}`, object: "response", model };
  const usage = { input_tokens: TOKENS_IN, output_tokens: TOKENS_OUT, total_tokens: TOKENS_IN + TOKENS_OUT };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { ...response, status: "completed", output: [item], usage } },
  ];
}

function messages({ id, model, text = "", tool, args = {} }) {
  const usage = { input_tokens: TOKENS_IN, output_tokens: 0 };
  const [content_block, delta] = tool
    ? [
        { type: "tool_use", id, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(args) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: TOKENS_OUT },
    },
    { type: "message_stop" },
  ];
}
