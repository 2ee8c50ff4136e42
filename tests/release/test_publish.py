"""`wirepact publish`, against pypiserver and Verdaccio on loopback with no uplink."""

import base64
import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import quote

import msgspec
import pytest

from support import ROOT, write_files
from wirepact.typescript.install import compiler_path

PASSWORD = "open/sesame@42"
LOGIN = f"team:{quote(PASSWORD, safe='')}@"
TOKEN = base64.b64encode(f"team:{PASSWORD}".encode()).decode()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, log):
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, cwd=log.parent)
    try:
        deadline = time.monotonic() + 120
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert (
                server.poll() is None and time.monotonic() < deadline
            ), log.read_text()
            time.sleep(0.1)
        yield f"127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@dataclass
class Registries:
    python: str
    npm: str
    folder: Path

    def options(self, login=LOGIN, npm_login=LOGIN):
        python, npm = f"http://{login}{self.python}", f"http://{npm_login}{self.npm}"
        return ["--python-upload-url", python, "--npm-registry", npm]

    def holdings(self, version):
        files = self.folder.rglob(f"*-{version}[-.]*")
        return {file.name: file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def registries(tmp_path_factory):
    """Both want a password to upload, and pypiserver would let a file be replaced."""
    folder = tmp_path_factory.mktemp("registries")
    digest = base64.b64encode(hashlib.sha1(PASSWORD.encode()).digest()).decode()
    settings = {
        "storage": "npm",
        "auth": {"htpasswd": {"file": "passwords"}},
        "uplinks": {},
        "packages": {"**": {"access": "$all", "publish": "$authenticated"}},
        "web": {"enable": False},
    }
    write_files(
        folder, {"passwords": f"team:{{SHA}}{digest}\n", "verdaccio.yaml": settings}
    )
    (folder / "python").mkdir()
    port = free_port()
    pypiserver = [
        sys.executable,
        "-m",
        "pypiserver",
        "run",
        "-i",
        "127.0.0.1",
        "-p",
        str(port),
    ]
    pypiserver += [
        "--disable-fallback",
        "--overwrite",
        "-P",
        "passwords",
        "-a",
        "update,list",
        "python",
    ]
    with serving(pypiserver, port, folder / "pypiserver.log") as python:
        port = free_port()
        verdaccio = ["node", ROOT / "node_modules/verdaccio/bin/verdaccio"]
        verdaccio += [
            "--config",
            folder / "verdaccio.yaml",
            "--listen",
            f"127.0.0.1:{port}",
        ]
        with serving(verdaccio, port, folder / "verdaccio.log") as npm:
            yield Registries(python, npm, folder)


@pytest.fixture
def stand_in():
    """A server that records each request, and answers as `answers` says."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(
                (self.command, self.path, self.headers["Authorization"])
            )
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            status, text = server.answers.get(f"{self.command} {self.path}", (404, ""))
            self.send_response(status, text if status >= 400 else None)
            self.send_header("Location", text if 300 <= status < 400 else "")
            self.end_headers()
            self.wfile.write(text.encode())

        do_POST = do_PUT = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers = [], {}
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def no_ambient_login(monkeypatch):
    for name in ("TWINE_USERNAME", "TWINE_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")


def run(*command, folder, text=None):
    result = subprocess.run(
        command, cwd=folder, input=text, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def assert_no_secret(result):
    for secret in ("sesame", TOKEN):
        assert secret not in result.out + result.err


SENDER = """
from team_contracts import team_chat as chat
message = chat.Message(text="héllo", reply_to=None, extra={"trace": [1]})
print(chat.codecs.Message.encode(message).decode())
"""
RECEIVER = """
import sys
from team_contracts import team_chat as chat
message = chat.codecs.Message.decode(sys.stdin.read())
print(message.text, message.reply_to, message.mood, message.extra)
"""
RELAY = """
import { LONGEST, type Message } from "@team/contracts/team-chat";
import { isMessage, parseMessage } from "@team/contracts/team-chat/guards";
declare const process: { argv: string[] };

const message: Message = parseMessage(JSON.parse(process.argv[2]));
if (isMessage({ text: "a".repeat(LONGEST + 1) })) throw new Error("too long");
// @ts-expect-error The published declarations are precise.
const wrong: Message = { text: "", mood: "glad" };
console.log(JSON.stringify({ ...message, mood: "calm" } satisfies Message));
"""


def test_the_published_packages_install_and_talk_to_each_other(
    team, wirepact, registries, tmp_path
):
    result = wirepact("publish", *registries.options())
    assert result.status == 0, result.err
    assert_no_secret(result)

    consumer = write_files(
        tmp_path / "consumer", {"package.json": {"type": "module"}, "relay.ts": RELAY}
    )
    run(sys.executable, "-m", "venv", "--without-pip", "venv", folder=consumer)
    python = consumer / "venv/bin/python"
    pip = [sys.executable, "-m", "pip", "--isolated", "--python", python]
    index = f"http://{LOGIN}{registries.python}/simple"
    # The registries have no uplink, so the libraries are copied from this environment.
    run(
        *pip,
        "install",
        "--no-cache-dir",
        "--no-deps",
        "-i",
        index,
        "team-contracts==1.0.0",
        folder=consumer,
    )
    [packages] = consumer.glob("venv/lib/*/site-packages")
    for each in Path(msgspec.__file__).parents[1].glob("msgspec*"):
        shutil.copytree(each, packages / each.name)
    run(*pip, "check", folder=consumer)

    npm = ["npm", "install", "--no-audit", f"--cache={tmp_path / 'cache'}"]
    run(
        *npm,
        f"--registry=http://{registries.npm}",
        "@team/contracts@1.0.0",
        folder=consumer,
    )
    assert sorted(os.listdir(consumer / "node_modules")) == [
        ".package-lock.json",
        "@team",
    ]
    constants = (
        'import("@team/contracts/team-chat").then((c) => console.log(c.LONGEST))'
    )
    assert run("node", "-e", constants, folder=consumer) == "9\n"
    (consumer / "node_modules/ajv").symlink_to(ROOT / "node_modules/ajv")
    run(
        compiler_path(), "--strict", "--module", "nodenext", "relay.ts", folder=consumer
    )

    sent = run(python, "-IXutf8", "-c", SENDER, folder=consumer)
    relayed = run("node", "relay.js", sent, folder=consumer)
    received = run(python, "-IXutf8", "-c", RECEIVER, folder=consumer, text=relayed)
    assert received == "héllo None calm {'trace': [1]}\n"


def test_a_publish_that_failed_halfway_is_finished_and_never_replaced(
    team, wirepact, registries
):
    team.edit("wirepact.toml", "1.0.0", "2.0.0")
    rehearsal = wirepact("publish", "--dry-run", *registries.options())
    assert (rehearsal.status, rehearsal.out.count("Would upload")) == (0, 2)
    assert not registries.holdings("2.0.0")

    halfway = wirepact("publish", *registries.options(npm_login="team:not-sesame@"))
    assert halfway.status == 2
    assert len(registries.holdings("2.0.0")) == 2
    assert_no_secret(halfway)

    finished = wirepact("publish", *registries.options())
    assert finished.status == 0, finished.err
    assert (finished.out.count("already has"), finished.out.count("Uploaded")) == (1, 1)
    published = registries.holdings("2.0.0")
    assert len(published) == 3

    again = wirepact("publish", *registries.options())
    assert (again.status, again.out.count("already has")) == (0, 2)

    team.edit("schema/chat.schema.json", "One line", "A line")
    team.generate()
    changed = wirepact(
        "publish", *registries.options(), "--folder", "host", "--format", "json"
    )
    assert changed.status == 1
    assert [each["rule"] for each in changed.findings] == ["version-taken"] * 2
    assert registries.holdings("2.0.0") == published
    assert not (team.root / "host").exists()


@pytest.mark.parametrize("package", ["@team/contracts", "contracts"])
def test_ambient_settings_do_not_redirect_npm(
    team, wirepact, registries, stand_in, package
):
    team.edit("wirepact.toml", "1.0.0", "3.0.0-rc.1")
    team.edit("wirepact.toml", "@team/contracts", package)
    team.edit(
        "wirepact.toml",
        "[npm]",
        f'[publish]\nnpm_registry = "http://{registries.npm}"\n[npm]',
    )
    lines = [f"{key}=http://{stand_in.host}" for key in ("registry", "@team:registry")]
    lines += ["scope=@team", "dry-run=true", f"//{registries.npm}/:_auth={TOKEN}"]
    write_files(
        team.root, {".npmrc": "\n".join(lines), "package.json": {"private": True}}
    )
    result = wirepact("publish")
    assert result.status == 0, result.err
    assert not stand_in.requests
    listing = json.loads(
        (registries.folder / "npm" / package / "package.json").read_bytes()
    )
    assert listing["dist-tags"]["next"] == "3.0.0-rc.1"


def test_ambient_settings_do_not_redirect_twine(
    team, wirepact, registries, stand_in, monkeypatch
):
    compiler = compiler_path()  # Found before the home folder moves.
    elsewhere = f"http://{stand_in.host}"
    write_files(team.root, {".pypirc": f"[pypi]\nrepository = {elsewhere}\n"})
    variables = {
        "HOME": team.root,
        "WIREPACT_TSC": compiler,
        "TWINE_REPOSITORY_URL": elsewhere,
        "TWINE_USERNAME": "team",
        "TWINE_PASSWORD": PASSWORD,
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    team.edit("wirepact.toml", "1.0.0", "4.0.0")
    result = wirepact("publish", "--python-upload-url", f"http://{registries.python}")
    assert result.status == 0, result.err
    assert not stand_in.requests
    assert len(registries.holdings("4.0.0")) == 2


@pytest.mark.parametrize("option", ["--python-upload-url", "--npm-registry"])
def test_a_credential_that_a_server_repeats_is_not_shown(
    team, wirepact, stand_in, option
):
    refusal = (403, json.dumps({"error": f"refused {PASSWORD} as {TOKEN}"}))
    stand_in.answers = {
        "GET /simple/": (200, ""),
        "POST /": refusal,
        "PUT /@team%2fcontracts": refusal,
    }
    result = wirepact("publish", option, f"http://{LOGIN}{stand_in.host}/")
    assert result.status == 2
    assert "refused *** as ***" in result.err
    assert_no_secret(result)


@pytest.mark.parametrize(
    ("answers", "status", "said"),
    [
        ({}, 2, "python_index_url"),
        ({"team-contracts/": (500, "")}, 2, "answered 500"),
        ({"team-contracts/": (401, "")}, 2, "TWINE_PASSWORD"),
        ({"team-contracts/": (302, "http://localhost:PORT/login")}, 2, "answered 302"),
        (
            {
                "team-contracts/": (303, "http://localhost:PORT/team-contracts/"),
                "": (200, ""),
            },
            0,
            "Would upload",
        ),
        (
            {
                "team-contracts/": (
                    200,
                    '<a href="/team_contracts-1.0.0-py2-none-any.whl">',
                )
            },
            1,
            "version-taken",
        ),
        (
            {
                "team-contracts/": (
                    200,
                    '<a href="http://localhost:PORT/simple/team_contracts-1.0.0.tar.gz">',
                ),
                "team_contracts-1.0.0.tar.gz": (
                    200,
                    "other bytes, and no hash to tell",
                ),
            },
            1,
            "version-taken",
        ),
    ],
)
def test_an_index_counts_as_empty_only_where_it_says_so(
    team, wirepact, stand_in, answers, status, said
):
    stand_in.answers = {
        f"GET /simple/{path}": (code, text.replace("PORT", str(stand_in.server_port)))
        for path, (code, text) in answers.items()
    }
    url = f"http://{LOGIN}{stand_in.host}"
    result = wirepact("publish", "--dry-run", "--python-upload-url", url)
    assert result.status == status
    assert said in result.out + result.err
    # `localhost` is another origin: no redirect leads there, and no credential goes.
    for _, path, authorization in stand_in.requests:
        assert path.startswith("/simple/")
        assert (authorization is None) == path.endswith(".tar.gz")


@pytest.mark.parametrize(
    "url",
    [
        "team:sesame@127.0.0.1",
        "ftp://team:sesame@127.0.0.1",
        "http://team:open/sesame@127.0.0.1",
        "http://127.0.0.1:1/sesame@127.0.0.1",
        "http://127.0.0.1/?token=sesame",
    ],
)
def test_a_bad_url_is_refused_without_being_shown(team, wirepact, url):
    result = wirepact("publish", "--npm-registry", url)
    assert result.status == 2
    assert "not a plain http or https URL" in result.err
    assert_no_secret(result)


def test_there_is_no_default_target(team, wirepact):
    result = wirepact("publish")
    assert result.status == 2
    assert "No target is named" in result.err


def test_a_folder_gets_each_version_once(team, wirepact):
    team.edit("wirepact.toml", "[npm]", '[publish]\nfolder = "configured"\n[npm]')
    assert wirepact("publish", "--folder", "host").status == 0
    assert not (team.root / "configured").exists()
    page = team.root / "host/1.0.0/site/index.html"
    published = page.read_bytes()
    page.unlink()
    assert "Uploaded index.html" in wirepact("publish", "--folder", "host").out
    assert page.read_bytes() == published
    page.write_text("edited")
    assert wirepact("publish", "--folder", "host").status == 1
    assert page.read_text() == "edited"
