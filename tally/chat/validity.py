"""The providers' rules on what a request may hold, and in what order.

The chat defaults keep to those on order. These checks catch what a cut or a user's edit can break.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from tally.budget.errors import FitError
from tally.chat.edits import Row
from tally.chat.parts import Api, Kind, Part, Request, setting
from tally.chat.turns import pair_results, ties


def check_ties(request: Request, sent: Mapping[int, Row]) -> None:
    """`sent` has the row of each part that is sent, by the part's `id`."""
    for tie in ties(request.parts):
        members = [request.parts[index] for index in sorted(tie)]
        rows = [sent[id(part)] for part in members if id(part) in sent]
        missing = [part for part in members if id(part) not in sent]
        if rows and missing:
            raise rows[0].refuse(
                f"would be sent without the {missing[0].role} at {missing[0].origin}, "
                "which providers refuse. Delete both, or keep both in one group"
            )


def check_order(original: Request, written: Request) -> None:
    """A fault that the request came with is not ours to refuse."""
    if faults := Counter(_faults(written)):
        for fault in faults - Counter(_faults(original)):
            raise FitError(f"the provider would refuse this request: {fault}")


def _faults(request: Request) -> Iterator[str]:
    spoken = [part for part in request.parts if part.message is not None and not part.standing]
    if not spoken:
        yield "it has no message. Keep at least one"
    elif request.api in (Api.ANTHROPIC, Api.GEMINI) and spoken[0].speaker == "assistant":
        yield "it must start with a user's message. Put one first"
    conversation = [part for part in request.parts if part.message is not None]
    yield from _calls_out_of_order(conversation, request.api)
    if setting(request.body, "response_format.type", "text.format.type") == "json_object" and not any(
        "json" in part.text.lower() for part in conversation
    ):
        yield 'JSON mode needs the word "JSON" in a message, and none has it now. Say it in a system message'
    tools = Counter(part.label for part in request.parts if part.standing and part.label)
    yield from (f"two tools are named {name}. Delete one" for name, times in tools.items() if times > 1)
    forced = setting(request.body, "tool_choice.name", "tool_choice.function.name", "function_call.name")
    allowed = setting(request.body, "toolConfig.functionCallingConfig.allowedFunctionNames")
    for name in allowed if isinstance(allowed, list) else [forced]:
        if isinstance(name, str) and name not in tools:
            yield f"it tells the model to call {name}, which is no longer among its tools. Keep that tool"


def _calls_out_of_order(parts: list[Part], api: Api) -> Iterator[str]:
    calls = pair_results(parts)
    answered = set(calls.values())
    waiting: dict[int, Part] = {}
    is_answering = False
    for index, part in enumerate(parts):
        previous = parts[max(0, index - 1)]
        opens = part.message != previous.message
        if part.answers is not None and part.kind is not Kind.SERVER:
            if index not in calls:
                yield f"the result of {part.answers} has no call before it. Move it after its call"
            waiting.pop(calls.get(index, -1), None)
            is_answering = True
        elif waiting and (
            is_answering or part.speaker != "assistant" or (opens and api is not Api.RESPONSES)
        ):
            yield f"something stands between the call of {waiting.popitem()[1].label} and its result. Move it"
        if part.kind is Kind.CALL:
            is_answering = False
            if index in answered:
                waiting[index] = part
            else:
                yield f"the call of {part.label} has no result after it. Move or delete it"
        leads_on = index + 1 < len(parts) and parts[index + 1].speaker == "assistant"
        if part.signed and part.kind is Kind.THINKING and not leads_on:
            yield "signed thinking must come just before what it led to. Move it back"
        if api is Api.GEMINI and opens and part.kind is Kind.CALL and previous.speaker == "assistant":
            yield "a call must follow a user's message or a result. Move it"
