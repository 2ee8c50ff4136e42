"""A small team's repository, with no node_modules of its own."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import write_files
from wirepact.cli import main

FILES = {
    "wirepact.toml": """\
version = "1.0.0"
description = "The \\"chat\\" contract."
license = "MIT"

[python]
package = "team_contracts"

[npm]
package = "@team/contracts"

[contracts.team-chat]
schema = "schema"
""",
    "schema/chat.schema.json": {
        "$id": "https://example.com/contracts/chat.schema.json",
        "$defs": {
            "Message": {
                "description": "One line of chat.",
                "type": "object",
                "required": ["text"],
                "properties": {
                    "text": {
                        "type": "string",
                        "maxLength": 9,
                        "x-export": {"maxLength": "LONGEST"},
                    },
                    "replyTo": {"type": ["integer", "null"]},
                    "mood": {"$ref": "#/$defs/Mood"},
                },
            },
            "Mood": {"enum": ["calm", "cross"]},
        },
    },
    "schema/operations.json": {
        "format": 1,
        "methods": {"say": {"caller": "client", "params": "Message"}},
    },
}


@dataclass
class Team:
    root: Path

    def git(self, *words):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
        subprocess.run(
            [*command, *words],
            cwd=self.root,
            env=environment,
            check=True,
            capture_output=True,
        )

    def edit(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new))

    def generate(self):
        assert main(["generate", "--config", str(self.root / "wirepact.toml")]) == 0

    def commit(self, tag=None):
        self.git("add", "wirepact.toml", "schema", "generated")
        self.git("commit", "--allow-empty", "-m", "Change")
        if tag:
            self.git("tag", tag)


@pytest.fixture(scope="session")
def first_version(tmp_path_factory):
    team = Team(write_files(tmp_path_factory.mktemp("team"), FILES))
    team.generate()
    team.git("init")
    team.commit()
    return team.root


@pytest.fixture
def team(first_version, tmp_path, monkeypatch):
    root = shutil.copytree(first_version, tmp_path / "a team")
    monkeypatch.chdir(root)
    return Team(root)
