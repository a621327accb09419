"""Writes JIRA mail the way Jira 8 does. The project and its people are invented."""

KEY = "ORCHARD-7"
SUMMARY = "Pruning drops the last branch"
URL = f"https://issues.apache.org/jira/browse/{KEY}"
PANELS = "page=com.atlassian.jira.plugin.system.issuetabpanels"
QUERIES = {
    "all": f"{PANELS}:all-tabpanel",
    "comment": f"{PANELS}:comment-tabpanel&focusedCommentId=1701#comment-1701",
    "worklog": f"focusedWorklogId=88&{PANELS}:worklog-tabpanel#worklog-88",
}
FOOTER = "\n\n\n--\nThis message was sent by Atlassian Jira\n(v8.20.10#820010)\n"
TRAILER = (
    f"\n{'-' * 69}\nTo unsubscribe, e-mail: issues-unsubscribe@orchard.apache.org\n"
    "For additional commands, e-mail: issues-help@orchard.apache.org\n"
)
FIELDS = {
    "Project": "Apache Orchard",
    "Issue Type": "Bug",
    "Components": "Core, Tree Walker",
    "Reporter": "Ann Lee",
    "Assignee": "Bo Chan",
    "Priority": "Major",
    "Labels": "newbie, pull-request-available",
    "Fix For": "1.4.0",
}


def rows(fields, width=20):
    return [f"{label:>{width}}: {value}" for label, value in fields.items() if value is not None]


def block(fields=FIELDS, summary=SUMMARY, description="It is gone after a second pass.", key=KEY):
    described = [line for line in description.split("\n") if line]
    table = "\n".join(rows({"Key": key, "URL": URL, **fields})).split("\n")
    lines = [summary, "-" * len(summary), "", *table, "", *described]
    return "".join(f"> {line}\n" if line else ">\n" for line in lines)


def changes(*pairs):
    """Rows with their labels aligned. An empty label continues the row above."""
    width = 4 + max(len(label) for label, _ in pairs)
    return "\n".join(
        f"{label:>{width}}: {value}" if label else " " * (width + 2) + value
        for label, value in pairs
    )


def body(headline, content, panel="all", **issue):
    link = f"     [ {URL}?{QUERIES[panel]} ]"
    return f"\n{link}\n\n{headline}\n{'-' * len(headline)}\n\n{content}\n\n{block(**issue)}{FOOTER}"


def created(fields=FIELDS, summary=SUMMARY, description="It is gone.\n\nAfter a second pass."):
    table = rows({"Summary": summary, "Key": KEY, "URL": URL, **fields, "Labels": None})
    lines = [f"Ann Lee created {KEY}:", "-" * 30, "", *table, "", "", description]
    return "\n".join(lines) + "\n" + FOOTER


def subject(word, summary=SUMMARY):
    return f"[jira] [{word}] ({KEY}) {summary}"


def message(word, text, actor="Ann Lee", summary=SUMMARY, sender=None, title=None):
    sender = sender or f'"{actor} (Jira)" <jira@apache.org>'
    return (
        f"Date: Mon, 4 Mar 2024 10:00:00 +0000 (UTC)\nFrom: {sender}\n"
        "To: issues@orchard.apache.org\nMessage-ID: <JIRA.1.2.3@Atlassian.JIRA>\n"
        f"Subject: {title or subject(word, summary)}\n"
        f"Content-Type: text/plain; charset=utf-8\n\n{text}"
    )


def updated(*pairs, comment="", **issue):
    content = changes(*pairs) + (f"\n\n{comment}" if comment else "")
    text = body(f"Ann Lee updated {KEY}:", content, **issue)
    return message("Updated", text, summary=issue.get("summary", SUMMARY))


def commented(text, actor="Ann Lee", **issue):
    text = body(f"{actor} commented on {KEY}:", text, "comment", **issue)
    return message("Commented", text, actor, issue.get("summary", SUMMARY))


def logged(description, actor="Ann Lee", spent="10m"):
    table = {
        "Author": actor,
        "Created on": "04/Mar/24 10:00",
        "Start Date": "03/Mar/24 13:47",
        "Worklog Time Spent": f"{spent} ",
        "Work Description": description,
    }
    tracking = changes(("Worklog Id", "    (was: 88)"), ("Time Spent", "20m  (was: 10m)"))
    content = "\n".join([*rows(table, 22), "", "", "Issue Time Tracking", "-" * 19, "", tracking])
    return message("Work logged", body(f"{actor} logged work on {KEY}:", content, "worklog"), actor)
