"""Who is given names, and which tags get no answer."""

import pytest

from tagyose.bot import privacy
from tagyose.bot.privacy import Member, NamingPolicy
from tagyose.bot.settings import load_settings
from tagyose.bot.workspace import Workspace
from tagyose.core.errors import UserError


@pytest.mark.parametrize(
    ("setting", "admin", "real_event", "names"),
    [
        ("members", False, True, NamingPolicy(stated=True, inferred=True)),
        ("members", True, False, NamingPolicy(stated=True, inferred=False)),
        ("curators", False, True, NamingPolicy(stated=False, inferred=False)),
        ("Curators", True, True, NamingPolicy(stated=True, inferred=True)),
        ("nobody", True, True, NamingPolicy(stated=False, inferred=False)),
    ],
)
def test_names_need_permission_and_inferred_ones_a_real_event(setting, admin, real_event, names):
    settings = load_settings(names=setting)
    requester = privacy.admit(settings, Member("U1", "ana", admin=admin))
    assert privacy.names_allowed(settings, requester, real_event=real_event) == names


def test_the_operator_sees_every_name():
    settings = load_settings(names="nobody")
    names = privacy.names_allowed(settings, privacy.operator(settings), real_event=False)
    assert names == NamingPolicy(stated=True, inferred=True)


@pytest.mark.parametrize("asked", ["#Mental-Health", "＃ｕｎｉｏｎ", "union"])
def test_a_sensitive_tag_is_refused_however_it_is_typed(monkeypatch, asked):
    monkeypatch.setenv("TAGYOSE_SENSITIVE_TAGS", "#mental-health、Union")
    workspace = Workspace(load_settings())
    privacy.check_attendance_allowed(workspace, ["giants"])
    with pytest.raises(UserError, match="sensitive_tag"):
        privacy.check_attendance_allowed(workspace, ["giants", asked])
