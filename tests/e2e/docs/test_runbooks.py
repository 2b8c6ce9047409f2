"""Every alert leads to its runbook."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def test_each_alert_names_its_own_section_and_no_section_is_left_over():
    rules = (ROOT / "deploy/prometheus/alerts.yml").read_text()
    alerts = re.findall(r"alert: (\w+)", rules)
    links = re.findall(r"runbook: docs/guides/runbooks.md#(\w+)", rules)
    page = (ROOT / "docs/guides/runbooks.md").read_text()
    sections = re.findall(r"^## (\w+)", page, re.M)
    assert alerts and links == [alert.lower() for alert in alerts]
    assert sorted(sections) == sorted(alerts)
