"""Compile many contracts' TypeScript in one run of tsc, and call it in one of Node."""

import json
import subprocess

from support import ROOT, write_files
from wirepact.emit.typescript import emit_typescript
from wirepact.schema.load import load_contract

OPTIONS = {
    "strict": True,
    "exactOptionalPropertyTypes": True,
    "noUnusedLocals": True,
    "noUnusedParameters": True,
    "noUncheckedIndexedAccess": True,
    "verbatimModuleSyntax": True,
    "module": "nodenext",
    "target": "es2022",
    "lib": ["es2022"],
    "types": [],
    "rootDir": "source",
    "outDir": "built",
}

JUDGE = """
import { readFileSync } from "node:fs";
const results = [];
for (const [contract, type, text] of JSON.parse(readFileSync(0, "utf8"))) {
  const guards = await import(`./built/${contract}/guards.js`);
  const value = JSON.parse(text);
  const result = { accepted: guards[`is${type}`](value) };
  try {
    result.text = JSON.stringify(guards[`parse${type}`](value));
  } catch (error) {
    if (!(error instanceof guards.ContractError)) throw error;
    result.error = { ...error, message: error.message };
  }
  if (result.accepted === ("error" in result)) throw Error(`is and parse differ on ${text}`);
  results.push(result);
}
console.log(JSON.stringify(results));
"""


class Workspace:
    def __init__(self, folder):
        self.folder = folder
        self.contracts = {}
        (folder / "node_modules").symlink_to(ROOT / "node_modules")
        write_files(folder, {"package.json": {"type": "module"}})

    def add(self, name, schema):
        """`schema` is a path, or the files of a folder."""
        if isinstance(schema, dict):
            schema = write_files(self.folder / "schema" / name, schema)
        self.contracts[name] = load_contract(schema)
        files = emit_typescript(self.contracts[name])
        write_files(self.folder / "source" / name, files)

    def compile(self, **options):
        config = {"compilerOptions": OPTIONS | options, "include": ["source"]}
        write_files(self.folder, {"tsconfig.json": config})
        self._run(["node", ROOT / "node_modules/typescript/bin/tsc"])

    def evaluate(self, script, given=None):
        """What the module prints as JSON. It may read `given` from standard input."""
        write_files(self.folder, {"script.js": script})
        return json.loads(self._run(["node", "script.js"], json.dumps(given)))

    def judge(self, questions):
        """The guards' answer for each contract, type and JSON text."""
        return self.evaluate(JUDGE, questions)

    def _run(self, command, text=""):
        done = subprocess.run(
            command,
            cwd=self.folder,
            input=text,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stdout[:4000] + done.stderr[-4000:]
        return done.stdout


def definitions(**schemas):
    """A folder of one file that holds these named types."""
    return {"main.schema.json": {"$defs": schemas}}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def record(optional=(), **properties):
    required = [key for key in properties if key not in optional]
    return {"type": "object", "properties": properties, "required": required}
