// The four model APIs that the hosts speak. Each turns a tool call, or the closing word, into a stream of events,
// and finds the tool results in a request.

const CLOSING_WORD = 'done';
const tokens = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

const messages = {
  path: '/v1/messages',
  events(call, id, { model }) {
    const [block, delta, stop_reason] = call
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
          'tool_use',
        ]
      : [{ type: 'text', text: '' }, { type: 'text_delta', text: CLOSING_WORD }, 'end_turn'];
    const message = { type: 'message', id: `msg_${id}`, role: 'assistant', model, content: [], usage: tokens };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: tokens },
      { type: 'message_stop' },
    ];
  },
  results: (request) =>
    request.messages
      .flatMap(({ content }) => content)
      .flatMap((part) => (part.type === 'tool_result' ? [part.content] : [])),
};

const responses = {
  path: '/v1/responses',
  events(call, id) {
    const item = call
      ? {
          type: 'function_call',
          call_id: id,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.input),
        }
      : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: CLOSING_WORD }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage: tokens } },
    ];
  },
  results: (request) => request.input.filter(({ type }) => type === 'function_call_output').map(({ output }) => output),
};

const chatCompletions = {
  path: '/v1/chat/completions',
  events(call, id, { model }) {
    const chunk = (choice) => ({
      object: 'chat.completion.chunk',
      id,
      created: 1,
      model,
      choices: [{ index: 0, ...choice }],
    });
    const toolCall = call && {
      index: 0,
      id,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    };
    return [
      chunk({ delta: { role: 'assistant', ...(call ? { tool_calls: [toolCall] } : { content: CLOSING_WORD }) } }),
      {
        ...chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }),
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
      '[DONE]',
    ];
  },
  results: (request) => request.messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
};

const generateContent = {
  path: ':streamGenerateContent',
  events(call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: CLOSING_WORD };
    const candidate = { content: { role: 'model', parts: [part] }, finishReason: 'STOP' };
    return [{ candidates: [candidate], usageMetadata: { promptTokenCount: 1, totalTokenCount: 2 } }];
  },
  results: (request) =>
    request.contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse?.response ?? []),
};

export const WIRE_FORMATS = [messages, responses, chatCompletions, generateContent];
