"""The providers' rules, checked on plain JSON and with none of tally's own code, and chats to try them on."""

import json


def conversation_key(request):
    return next(key for key in ("messages", "input", "contents") if key in request)


def messages_of(request):
    messages = request[conversation_key(request)]
    return [{"role": "user", "content": messages}] if isinstance(messages, str) else messages


def blocks_of(message):
    content = message.get("content", message.get("parts"))
    return content if isinstance(content, list) else []


def faults(api, request):
    """What a provider would refuse the request for."""
    messages = messages_of(request)
    found = set() if messages else {"no messages"}
    for number, message in enumerate(messages):
        texts = [message.get("content"), *(block.get("text") for block in blocks_of(message))]
        if any(text == [] or (isinstance(text, str) and not text.strip()) for text in texts):
            found.add("an empty message")
        if message.keys() <= {"role"} or message.get("parts") == []:
            found.add("an empty message")
        following = messages[number + 1] if number + 1 < len(messages) else {}
        if (
            message.get("type") == "reasoning"
            and following.get("role", "user") == "user"
            and "type" not in following
        ):
            found.add("reasoning without what it led to")
    if api in ("anthropic", "gemini") and messages and messages[0].get("role", "user") != "user":
        found.add("the user does not speak first")
    return found | set(_PAIRING[api](messages))


def _chat(messages):
    waiting = []
    for message in [*messages, {"role": "user"}]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                yield "a result without its call"
            waiting = [call for call in waiting if call != message["tool_call_id"]]
            continue
        if waiting:
            yield "a call without its result"
        waiting = [call["id"] for call in message.get("tool_calls", ())]
        for call in message.get("tool_calls", ()):
            json.loads(call["function"]["arguments"])


def _responses(items):
    waiting = []
    for item in items:
        if item.get("type") == "function_call":
            json.loads(item["arguments"])
            waiting.append(item["call_id"])
        elif item.get("type") == "function_call_output":
            if item["call_id"] in waiting:
                waiting.remove(item["call_id"])
            else:
                yield f"a result without its call: {item}"
    if waiting:
        yield "a call without its result"


def _next_message_answers(calls, results):
    def check(messages):
        for message, following in zip([{}, *messages], [*messages, {}], strict=True):
            asked = [calls(block) for block in blocks_of(message) if calls(block)]
            answered = [results(block) for block in blocks_of(following) if results(block)]
            if sorted(asked) != sorted(answered):
                yield "calls and results differ"
            for block in blocks_of(following):
                if not isinstance(block.get("functionResponse", {}).get("response", {}), dict):
                    yield "a result that is no object"
            if message.get("role") == "model" and any("functionCall" in b for b in blocks_of(following)):
                yield "a call after the model's own turn"

    return check


_PAIRING = {
    "openai-chat": _chat,
    "openai-responses": _responses,
    "anthropic": _next_message_answers(
        lambda block: block.get("type") == "tool_use" and block["id"],
        lambda block: block.get("type") == "tool_result" and block["tool_use_id"],
    ),
    "gemini": _next_message_answers(
        lambda block: block.get("functionCall", {}).get("name"),
        lambda block: block.get("functionResponse", {}).get("name"),
    ),
}

APIS = tuple(_PAIRING)
MODELS = dict(zip(APIS, ("gpt-4o", "gpt-5", "claude-sonnet-4-5", "gemini-2.5-flash"), strict=True))
SCHEMA = {"type": "object", "properties": {"q": {"type": "string"}}, "required": ["q"]}


def words(count, word="word"):
    """`count` tokens, for a word that is one."""
    return " ".join([word] * count)


def build(api, *events, system="Be brief.", tools=True):
    """A request of events: ("user", text), ("assistant", text), ("calls", [(query, result), ...])."""
    messages = []
    for number, (kind, value) in enumerate(events):
        if kind == "calls":
            messages += _step(
                api, [(f"call_{number}_{at}", {"q": q}, result) for at, (q, result) in enumerate(value)]
            )
        elif api == "gemini":
            messages.append({"role": kind.replace("assistant", "model"), "parts": [{"text": value}]})
        else:
            messages.append({"role": kind, "content": value})
    tool = {"name": "find", "description": "Find it."}
    function = tool | {"parameters": SCHEMA}
    body, definition = {
        "openai-chat": (
            {"messages": [{"role": "system", "content": system}, *messages]},
            {"type": "function", "function": function},
        ),
        "openai-responses": ({"instructions": system, "input": messages}, {"type": "function", **function}),
        "anthropic": (
            {"system": system, "messages": messages, "max_tokens": 100},
            tool | {"input_schema": SCHEMA},
        ),
        "gemini": (
            {"systemInstruction": {"parts": [{"text": system}]}, "contents": messages},
            {"functionDeclarations": [function]},
        ),
    }[api]
    return {"model": MODELS[api], **body, **({"tools": [definition]} if tools else {})}


def _step(api, calls):
    if api == "openai-chat":
        asked = [
            {"id": id_, "type": "function", "function": {"name": "find", "arguments": json.dumps(q)}}
            for id_, q, _ in calls
        ]
        results = [{"role": "tool", "tool_call_id": id_, "content": result} for id_, _, result in calls]
        return [{"role": "assistant", "content": None, "tool_calls": asked}, *results]
    if api == "openai-responses":
        return [
            {"type": "reasoning", "id": f"rs_{calls[0][0]}", "summary": [], "encrypted_content": "c2lnbmVk"},
            *(
                {"type": "function_call", "call_id": id_, "name": "find", "arguments": json.dumps(q)}
                for id_, q, _ in calls
            ),
            *({"type": "function_call_output", "call_id": id_, "output": result} for id_, _, result in calls),
        ]
    if api == "anthropic":
        thinking = {"type": "thinking", "thinking": "I should look.", "signature": "c2lnbmVk"}
        asked = [{"type": "tool_use", "id": id_, "name": "find", "input": q} for id_, q, _ in calls]
        results = [{"type": "tool_result", "tool_use_id": id_, "content": result} for id_, _, result in calls]
        return [{"role": "assistant", "content": [thinking, *asked]}, {"role": "user", "content": results}]
    asked = [{"functionCall": {"name": "find", "args": q}} for _, q, _ in calls]
    results = [
        {"functionResponse": {"name": "find", "response": {"rows": [result], "ok": True}}}
        for _, _, result in calls
    ]
    return [{"role": "model", "parts": asked}, {"role": "user", "parts": results}]
