"""What must hold between the record of a cut text and that of the whole."""

from attrs import asdict


def assert_no_other_values(records, whole):
    """Each value is the whole mail's or `None`, and the longest text gives the commit's id."""
    found = [record for record in records if record.kind == "commit"]
    assert found[-1].commits[0].id == whole.commits[0].id
    for record in found:
        assert record.truncated
        assert record.repository in (None, whole.repository)
        assert record.actor in (None, whole.actor)
        pairs = [*zip(record.refs, whole.refs, strict=False)]
        pairs += zip(record.commits, whole.commits, strict=False)
        for got, want in pairs:
            for name, value in asdict(got, recurse=False).items():
                if name == "files" and value:
                    actions = {file.path: file.action for file in want.files}
                    known = [file for file in value if not file.path.startswith("...")]
                    assert all(file.action in (None, actions[file.path]) for file in known)
                    assert len(value) == len(actions)
                    assert len(known) == len(value) or record.warnings
                elif name != "message":
                    assert value in (None, getattr(want, name)), record.mail.body[-60:]
