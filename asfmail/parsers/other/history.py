"""Earlier mail that a mailer appends under a header, with no mark on its lines."""

from typing import NamedTuple

from asfmail.parsers.other.attributions import is_dated
from asfmail.utils.patterns import pattern

_FROM = """From | FROM | Von | De | Van | Da | Fra | Från | Od | Lähettäjä | Feladó | Kimden | От
    | Gönderen | Frá | Saatja | Dari | De\\ la | Từ | Від | Από | מאת | من
    | 发件人 | 寄件者 | 寄件人 | 送信者 | 差出人 | 보낸\\ ?사람"""
_OTHER_LABELS = """Sent | Date | To | C[Cc] | cc | Bcc | Subject | Reply-[Tt]o | Importance
    | Newsgroups
    | Organi[sz]ation | Sender | Sent\\ by | Message-I[Dd] | Gesendet | Datum | An | Kopie | Betreff
    | Envoyé | À | A | Pour | Objet | Sujet | Enviad[oa] (?:\\ e[lm])? | Fecha | Para
    | Asunto | Data (?:\\ invio)?
    | Assunto | Inviato | Oggetto | Verzonden | Aan | Onderwerp | Sendt | Skickat | Till? | Emne
    | Ämne | Wysłano | Do | Temat | Lähetetty | Aihe | Отправлено | Дата | Кому | Тема
    | 发送时间 | 日期 | 收件人 | 抄送 | 主\\s?题 | 主旨 | 送信日時 | 宛先 | 件名 | 날짜
    | 받는\\ ?사람 | 제목 | 보낸\\ ?날짜 | 참조 | 寄件日期 | 傳送時間 | 收件者 | 副本 | 时间
    | Gönderildi | Gönderilme | Tarih | Kime | Bilgi | Konu | Odesláno | Odoslané | Komu
    | Předmět | Predmet | Poslano | Prima | Zadeva | Elküldve | Küldve | Címzett | Tárgy
    | Vastaanottaja | Kopio | Kopia | Kopi | Saadetud | Adressaat | Teema | Efni | Dato
    | Dikirim | Terkirim | Kepada | Subjek | Trimis | Către | Subiect | Đã\\ gửi | Đến | Chủ\\ đề
    | Копия | Надіслано | Изпратено | До | Относно | Στάλθηκε | Προς | Θέμα | נשלח | אל | נושא
    | تم\\ الإرسال | إلى | الموضوع"""

# -----Original Message-----   |   ---------- Forwarded message ----------
# >>> ann@example.org 3/4/2024 10:00:00 AM >>>                        (GroupWise)
# From: Ann Lee   |   *From:* Ann Lee   |   To: dev                   (if more headers follow)
# On 3/4/24, Ann Lee wrote:
_CANDIDATE = pattern(
    rf"""(?x) \n [ \t]*+ (?= [-_*>ABDEFGIKLOSTV\x80-\uffff] ) (?:
        (?P<banner>
            -{{2,}}+ \s?+ (?i: original | forwarded | weitergeleitete | ursprüngliche
              | repl(?:y|ied)\ message
                | mail\ (?: original | transféré ) | message\ (?: d.origine | original | transféré )
                | mensa[jg]em?\ (?: orig | reenv | enc )
                | messaggio\ (?: orig | inol ) | oorspronkelijk | ursprungligt | opp?rinn?d?elig
                | (?: &nbsp; )? 原始邮件 | 邮件原件 | 转发 | исходное | пересылаемое
            ) [^\n-]{{0,100}}+ (?: - [^\n-]{{1,30}}+ ){{0,3}}+ --
          | -{{3,}}+ \ On\ .{{10,200}}? \ wrote \ ?---
          | _{{5,}}+ \ (?: Reply | Forward\ Header ) [\w\ ]{{0,20}}? \ _{{5}}
          | Begin\ forwarded\ message: | Anfang\ der\ weitergeleiteten
          | >>>\ .{{10,200}}? \d (?:\ [AaPp][Mm])? \ >>> (?= [ \t]*+ \n )
        )
      | \*?+ (?P<label> {_FROM} | To | Subject | Date ) \s?+ [:\uff1a]
      | (?P<attribution>
            (?: (?: -{{3}}\  )? On | At | Am | Le | El | Em | Op | Il
              | In\ a\ message\ dated ) \ .{{10,200}}+
          | 在 .{{10,200}}+ )
    )"""
)
_HEADER = pattern(rf"(?x) \s*+ \*?+ (?P<label> {_FROM} | {_OTHER_LABELS} ) \s?+ [:\uff1a]")
# 03/04/2024 10:00 AM, which Lotus Notes puts under the sender's name
_NOTES_TIME = pattern(r"\s*+\d\d?[/.]\d\d?[/.]\d{2,4}\ \d\d?:\d\d")
# Ann Lee <ann@example.org> on 03/04/2024 10:00:00 AM
_NOTES_SENDER = pattern(r".{1,200}? on \d\d?[/.]\d\d?[/.]\d{2,4}\ \d\d?:\d\d")
# Lotus Notes also lays its header out as a table, or puts each label on a line with no colon.
_NOTES_TABLE = pattern(
    r"""(?x) \b cc (?<= (?: \n | \ \  ) cc ) (?= :?+ [\ \t]*+ \n )
    (?<= (?P<to> (?: \n | \ \  ) To [:\s] ) (?s:.){0,600}? )
    (?= (?s:.){0,600}? (?: \n | \ \  ) Subject [:\s] )"""
)
_CLOCK = pattern(r"\d:\d\d")
_NOTES_DAY = pattern(r"\d[/.-]\d\d?[/.-]\d\d")
# Ann Lee <ann@example.org> wrote:      as Yahoo puts it above text with no mark
_ADDRESSED = pattern(
    r"> wrote:(?=\s*+\S)(?<=(?P<line>\n[^\s<:][^\n<:]{0,60} <[^\s<>]{3,100})> wrote:)"
)
_NOTES_REACH = 10_000
_WINDOW = 1500
_LINES_PER_HEADER = 3


class History(NamedTuple):
    """Where a header starts and ends in a passage."""

    start: int
    end: int
    is_attribution: bool = False


def find_history(passage: str) -> History | None:
    """The first header of an earlier mail in a passage that starts with a line break."""
    if ":" not in passage and not any(map(passage.__contains__, ("--", "__", ">>>", "\uff1a"))):
        return None
    found = [_labelled(passage)]
    if "Subject" in passage and ("\ncc" in passage or "  cc" in passage):
        found.append(_notes_table(passage))
    if "> wrote:" in passage and (line := _ADDRESSED.search(passage)):
        found.append(History(line.start("line"), line.end(), is_attribution=True))
    return min(filter(None, found), key=lambda history: history.start, default=None)


def _notes_table(passage: str) -> History | None:
    """Lotus Notes' header, from the paragraph that names the sender."""
    if not (table := _NOTES_TABLE.search(passage, 0, _NOTES_REACH)):
        return None
    at = table.start("to")
    top = max(at - 600, 0)
    is_columns = passage[at] == " "
    sender = at if is_columns else passage.rfind("@", top, at)
    if sender < 0 or not _NOTES_DAY.search(passage, top, table.end() + 600):
        return None
    start = passage.rfind("\n\n", top, sender)
    if start < 0:
        start = max(passage.rfind("\n", 0, sender), 0)
    subject = passage.find("Subject", table.end())
    end = passage.find("\n\n", subject)
    return History(start, end if end >= 0 else len(passage))


def _labelled(passage: str) -> History | None:
    for found in _CANDIDATE.finditer(passage):
        start = found.start()
        lines = passage[start + 1 : start + _WINDOW].split("\n", 20)[:20]
        if found["attribution"]:
            count = _attribution_lines(lines)
        else:
            count, labels = _header_lines(lines, bool(found["banner"]))
            if not found["banner"]:
                # From, Date and Subject alone also open a patch made by git.
                is_patch = labels == 3 and lines[2].startswith("Subject: [PATCH")
                # A writer's example of a header follows a colon, and names no time.
                is_example = passage[max(start - 9, 0) : start].rstrip().endswith(":")
                is_example = is_example and not _CLOCK.search(" ".join(lines[:count]))
                count = count if labels >= 3 and not is_patch and not is_example else 0
                start = _notes_start(passage, start) if found["label"] == "To" else start
        if count:
            end = found.start() + sum(map(len, lines[:count])) + count
            return History(start, end, bool(found["attribution"]))
    return None


def _attribution_lines(lines: list[str]) -> int:
    for count in (1, 2):
        text = " ".join(lines[:count]).rstrip()
        if text.endswith((":", "\uff1a")):
            return count if is_dated(text) else 0
    return 0


def _header_lines(lines: list[str], has_banner: bool) -> tuple[int, int]:
    """The number of lines that the header takes, and of different labels in it."""
    count, labels = int(has_banner), set()
    for number, line in enumerate(lines):
        if header := _HEADER.match(line):
            if header["label"] in labels:
                break
            count = number + 1
            labels.add(header["label"])
        elif number - count >= _LINES_PER_HEADER - 1:
            break
    if count + 1 < len(lines) and len(lines[count - 1]) > 50 and not lines[count + 1].strip():
        count += 1  # the rest of a long subject
    return count, len(labels)


def _notes_start(passage: str, start: int) -> int:
    lines = passage[max(start - 600, 0) : start].split("\n")[-9:]
    for number in range(1, len(lines)):
        is_below_name = _NOTES_TIME.match(lines[number])
        if is_below_name or _NOTES_SENDER.match(lines[number]):
            first = number - 1 if is_below_name else number
            return max(start - sum(len(line) + 1 for line in lines[first:]), 0)
    return start
