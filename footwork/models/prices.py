"""What a reply cost, by what its provider said or by the published price of its model. Slow to import."""

from pydantic_ai.messages import ModelResponse
from pydantic_ai.usage import RequestUsage


def dollars_for(response: ModelResponse) -> float | None:
    if response.usage.cost is not None:
        return float(response.usage.cost)
    try:
        return float(response.cost().total_price) if response.usage.total_tokens else None
    except (LookupError, ValueError):
        return None


def dollars_by_name(model: str, input_tokens: int, output_tokens: int) -> float | None:
    usage = RequestUsage(input_tokens=input_tokens, output_tokens=output_tokens)
    return dollars_for(ModelResponse([], model_name=model, usage=usage))
