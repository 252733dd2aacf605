"""Runs the `verify` command in a fork of the test process, which spares it the imports."""

import json
import os
import subprocess
import sys
import tempfile
import traceback

from verify.cli import proving  # noqa: F401
from verify.cli.main import main


def _be_the_command(args, cwd, env, out, err):
    status = 1
    try:
        os.dup2(out.fileno(), 1)
        os.dup2(err.fileno(), 2)
        sys.stdout, sys.stderr = out, err
        os.chdir(cwd or ".")
        os.environ.update(env or {})
        main(args, prog_name="verify")
    except SystemExit as exit_:
        status = exit_.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        out.flush()
        err.flush()
        os._exit(status)


def verify(*args, cwd=None, env=None):
    args = list(map(str, args))
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+", encoding="utf-8") as err:
        if not (child := os.fork()):
            _be_the_command(args, cwd, env, out, err)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(args, status, out.read(), err.read())


def verify_json(*args, **options):
    done = verify(*args, "--json", **options)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)["results"]
