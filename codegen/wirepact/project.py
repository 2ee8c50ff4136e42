"""Load the contracts that a configuration or a command line names."""

from pathlib import Path

from wirepact.config import Config, find_config, nearest_config_path
from wirepact.model import Contract


def schema_path(config: Config, name: str) -> Path:
    written = config.settings.contracts[name].schema
    if not (path := config.root / written).exists():
        raise config.error(
            f"The schema of {name}, {written}, does not exist.",
            "Give a file or a folder, relative to this file.",
            "contracts",
            name,
            "schema",
        )
    return path


def load_contracts(config: Config) -> dict[str, Contract]:
    from wirepact.schema.load import load_contract

    return {
        name: load_contract(schema_path(config, name), name, config.references)
        for name in config.settings.contracts
    }


def references_for(config_path: Path | None) -> dict[str, Path]:
    """The URI map that a SCHEMA on the command line may use, if there is one."""
    path = config_path or nearest_config_path()
    return find_config(path).references if path else {}


def load_schema(path: Path, config_path: Path | None = None) -> Contract:
    from wirepact.schema.load import load_contract

    return load_contract(path, references=references_for(config_path))
