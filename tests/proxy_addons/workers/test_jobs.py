import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_no_job_has_a_worker_load_mitmproxy_or_flask():
    """They would hold up every page for a fifth of a second, and take 26 MiB for good."""
    files = [path for path in ROOT.glob("proxy_addons/**/*.py") if re.search(r"class \w+\(Job\[", path.read_text())]
    modules = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in files]
    assert "proxy_addons.workers.jobs" in modules
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert {"mitmproxy", "flask"}.isdisjoint(loaded.split())
