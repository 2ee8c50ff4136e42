"""Call datamodel-code-generator, here or in a second process.

It takes a second to import and as long again on a large contract. In a process of
its own, that time passes while the schemas load and the codecs are written.
"""

import gc
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

Start = Callable[[dict[str, Any]], Callable[[], str]]
"""Takes flat schemas by class name, and gives a function that waits for their source."""


def _generate(schemas: dict[str, Any]) -> str:
    import datamodel_code_generator as generator

    text = generator.generate(
        {"$defs": schemas},
        input_file_type=generator.InputFileType.JsonSchema,
        output_model_type=generator.DataModelType.DataclassesDataclass,
        target_python_version=generator.PythonVersion.PY_311,
        dataclass_arguments={"slots": True, "kw_only": True},
        enum_field_as_literal=generator.LiteralType.All,
        custom_class_name_generator=str,
        skip_root_model=True,
        strict_nullable=True,
        formatters=[],
    )
    return str(text)


def in_this_process(schemas: dict[str, Any]) -> Callable[[], str]:
    return partial(_generate, schemas)


@contextmanager
def in_the_background() -> Iterator[Start]:
    """The process starts at once, and serves one contract after another."""
    if "datamodel_code_generator" in sys.modules:
        yield in_this_process
        return
    # -P keeps this file's folder, and so any module in it, off the import path.
    command = [sys.executable, "-P", __file__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        requests, answers = child.stdin, child.stdout
        assert requests and answers
        writer = ThreadPoolExecutor(1)

        def send(line: bytes) -> None:
            requests.write(line)
            requests.flush()

        def start(schemas: dict[str, Any]) -> Callable[[], str]:
            # A pipe holds little, and the child reads only once it has imported.
            writer.submit(send, json.dumps(schemas).encode() + b"\n")
            return lambda: str(json.loads(answers.readline()))

        try:
            yield start
        finally:
            child.kill()
            writer.shutdown()


if __name__ == "__main__":
    gc.disable()
    _generate({"warm": {"type": "object", "properties": {"up": {}}}})
    for request in sys.stdin.buffer:
        print(json.dumps(_generate(json.loads(request))), flush=True)
