"""The package installs without a network, from a wheel and from a git URL."""

import shutil
import sys

import pytest
from rig import ENVIRONMENT, ROOT, run

PIP = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-build-isolation", "--no-deps", "--no-cache-dir"]


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_installed_package_talks_to_a_server(way, tmp_path, server):
    repository, site = tmp_path / "usher", tmp_path / "site"
    litter = shutil.ignore_patterns("__pycache__", "build", "*.egg-info")
    shutil.copytree(ROOT / "client/python", repository / "client/python", ignore=litter)
    if way == "wheel":
        run(*PIP, "wheel", *OFFLINE, repository / "client/python", cwd=tmp_path)
        (source,) = tmp_path.glob("usher_client-*-py3-none-any.whl")
    else:
        author = "-c user.name=test -c user.email=test@example.com"
        for words in "init", "add .", f"{author} commit -m Test":
            run("git", *words.split(), cwd=repository)
        source = f"git+{repository.as_uri()}#subdirectory=client/python"
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, source)

    assert (site / "usher_client/py.typed").exists()
    program = "import usher_client as u; print(u.Client.from_environment().status().role)"
    settings = {**ENVIRONMENT, "PYTHONPATH": str(site), "USHER_SERVER": server.address}
    assert run(sys.executable, "-c", program, env=settings) == "single\n"
