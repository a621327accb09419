"""`Archive.plot` draws the panels that the mail supports."""

from asfmail import load
from tests.making import activity, github, jira, other


def heights(axes):
    return {bars.get_label(): [bar.get_height() for bar in bars] for bars in axes.containers}


def titles(archive):
    return [axes.get_title("left") for axes in archive.plot().axes]


def test_the_panels_show_the_counts_of_the_tables(orchard):
    mails, issues, *_, pulls = (
        {name: sum(each) for name, each in heights(axes).items()} for axes in orchard.plot().axes
    )
    assert mails == orchard.messages["kind"].value_counts().to_dict()
    summary = orchard.summary().current
    assert issues == {"opened": summary.issues_opened, "resolved": summary.issues_resolved}
    assert pulls["opened"] == orchard.pull_requests["opened"].count()


def test_a_list_without_jira_has_no_panel_for_it():
    assert titles(load([other(0)])) == ["Mails by month and kind"]
    assert titles(load([other(0), github(1, activity("opened"))]))[1:] == [
        "Pull requests opened and closed"
    ]


def test_a_missing_month_is_shaded():
    _, issues = load([jira(0, "created"), jira(60, "resolved")]).plot().axes
    assert heights(issues) == {"opened": [1, 0, 0], "resolved": [0, 0, 1]}
    assert "missing" in [text.get_text() for text in issues.get_legend().get_texts()]
