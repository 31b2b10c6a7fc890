import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from judgments_dagster.provider.grouping import Grouped


@pytest.mark.parametrize(("numbers", "outcome"), [([1, 2, 4], 0.25), ([1, 0, 4], ZeroDivisionError)])
def test_a_call_that_is_given_up_is_still_served_and_holds_no_other_back(numbers, outcome):
    groups = []

    def serve(group):
        groups.append(group)
        return [1 / number for number in group]

    async def call_all(thread):
        grouped = Grouped(serve, thread)
        first, *others = [asyncio.create_task(grouped(number)) for number in numbers]
        await asyncio.sleep(0)
        first.cancel()
        *_, last = await asyncio.wait_for(asyncio.gather(*others, return_exceptions=True), 10)
        return type(last) if isinstance(last, Exception) else last, await grouped(5)

    with ThreadPoolExecutor(1) as thread:
        assert asyncio.run(call_all(thread)) == (outcome, 0.2)
    assert groups == [numbers, [5]]
